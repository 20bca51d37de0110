#include "os/scratch_folder.hpp"

#include <cstdlib>
#include <filesystem>

#include "os/accounts.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"

namespace anycl::os {

ScratchFolder::ScratchFolder() {
    const auto environment = current_environment();
    for (const auto& place :
         {environment.get("TMPDIR"), std::string("/tmp"), std::string("/var/tmp"),
          std::string("/dev/shm"), environment.get("HOME")}) {
        if (!is_absolute(place) || !why_unwritable(place).empty()) continue;
        auto pattern = join(place, "anycl-XXXXXX");
        if (!mkdtemp(pattern.data())) continue;
        path_ = std::move(pattern);
        return;
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace anycl::os
