#include "os/library_search.hpp"

#include "os/paths.hpp"
#include "os/self.hpp"
#include "os/windows/registry.hpp"
#include "os/windows/win32.hpp"
#include "os/windows_setup.hpp"

namespace anycl::os {
namespace {

/// Returns the PATH to search. Any program of the user's can set PATH for the next elevated one,
/// but cannot change the system's.
std::string trusted_path() {
    if (!is_elevated()) return current_environment().get("PATH");
    const RegistryKey key(LR"(SYSTEM\CurrentControlSet\Control\Session Manager\Environment)");
    return first_text(key.value(L"Path"));
}

}  // namespace

std::string_view multiarch_name() { return {}; }

LibrarySearch LibrarySearch::current() {
    // This is Windows' standard order, without the working directory and paths relative to it.
    LibrarySearch search{.program_folders = {parent(program_path())},
                         .system_folders = {system_folder(), parent(system_folder())}};
    for (auto& folder : windows_paths.split_list(trusted_path())) {
        if (is_absolute(folder)) search.system_folders.push_back(std::move(folder));
    }
    return search;
}

}  // namespace anycl::os
