#include "cli/unpack.hpp"

#include <array>

#include "cli/exit_status.hpp"
#include "cli/own_files.hpp"
#include "cli/terminal.hpp"
#include "discovery/installation.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::cli {

int execute(const UnpackOptions& options) {
    if (!os::is_folder(options.folder))
        throw UsageError(text::concat("there is no folder '", options.folder, "'"));
    // The probe helper is written first, so that the loader is never without it.
    constexpr std::array names{discovery::helper_file, discovery::loader_file};
    for (const auto name : names) {
        const auto path = os::join(options.folder, name);
        if (os::link_target(path) || (os::exists(path) && !is_file_of_anycl(path)))
            throw std::runtime_error(path + " is a link, or not anycl's; move it aside first");
    }
    for (const auto name : names) {
        const auto path = os::join(options.folder, name);
        const auto error = os::write_file(path, read_own_file(name), os::FileMode::executable);
        if (!error.empty()) throw std::runtime_error(text::concat(path, ' ', error));
        print(styled(Style::plain, path) + '\n');
    }
    return exit_ok;
}

}  // namespace anycl::cli
