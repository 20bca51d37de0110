#include "discovery/installation.hpp"

#include "os/files.hpp"
#include "os/library.hpp"
#include "os/library_file.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/self.hpp"

namespace anycl::discovery {
namespace {

std::string (*find_embedded_loader)() = nullptr;

}  // namespace

void become_standalone(std::string (*find_loader)()) { find_embedded_loader = find_loader; }

bool is_standalone() { return find_embedded_loader != nullptr; }

std::string standalone_command() {
    if (!is_standalone()) return {};
    const auto path = os::own_module_path();
    const auto on_path = os::find_program("anycl", os::current_environment());
    return os::is_absolute(on_path) && os::is_same_file(on_path, path) ? "anycl" : path;
}

std::string find_own_file(std::string_view name) {
    const auto module = os::own_module_path();
    if (!is_standalone()) return find_file_of(module, name);
    if (name == loader_file) return find_embedded_loader();
    if (name != helper_file) return {};
    // Inside another process's namespaces and rights, the path may be unreadable or lead nowhere.
    for (const auto& path : {module, std::string("/proc/self/exe")}) {
        if (os::is_file(path)) return path;
    }
    return {};
}

std::string find_file_of(const std::string& module, std::string_view name) {
    const auto here = os::parent(module);
    const auto owner = os::status(module).value_or(os::FileStatus{}).owner;
    // The private folder comes first: beside lib/libanycl.so may lie the system's loader.
    for (const auto& folder :
         {os::join(here, "anycl"), os::join(os::parent(here), "lib/anycl"), here}) {
        const auto path = os::join(folder, name);
        const auto file = os::status(path);
        // Near a copy in a shared folder such as /tmp, anyone could have left a file.
        const bool trusted =
            file && (file->owner == owner || file->owner == os::user_id() || file->owner == 0);
        if (!trusted || file->kind != os::FileKind::regular) continue;
        if (os::inspect_library(path).state != os::LibraryFile::State::foreign) return path;
    }
    return {};
}

}  // namespace anycl::discovery
