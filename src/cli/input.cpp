#include "cli/input.hpp"

#include "cli/exit_status.hpp"
#include "os/files.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::cli {

std::string input_name(const std::string& path) {
    return path == standard_input ? "standard input" : path;
}

std::string read_named_input(const std::string& path, std::size_t limit) {
    auto bytes = path == standard_input ? os::read_input(limit + 1) : os::read_file(path, limit);
    if (bytes.value.size() > limit)
        bytes.error = text::concat("is larger than the limit of ", limit, " bytes");
    if (!bytes) throw UsageError(text::concat(input_name(path), ' ', bytes.error));
    return std::move(bytes.value);
}

}  // namespace anycl::cli
