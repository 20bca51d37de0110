#include "os/library_search.hpp"

#include "os/paths.hpp"
#include "os/self.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {

std::string_view multiarch_name() { return {}; }

LibrarySearch LibrarySearch::current() {
    // Windows' standard order, less the working directory and whatever is relative to it.
    LibrarySearch search{.program_folders = {parent(program_path())},
                         .system_folders = {system_folder(), parent(system_folder())}};
    for (const auto& entry : text::split(current_environment().get("PATH"), list_separator)) {
        auto folder = text::replace_all(entry, "\"", "");
        if (is_absolute(folder)) search.system_folders.push_back(std::move(folder));
    }
    return search;
}

}  // namespace anycl::os
