// anycl's own files. They find each other by relative path, so the tree can be moved.
#pragma once

#include <string>
#include <string_view>

#include "os/system.hpp"

namespace anycl::discovery {

/// Returns the file name under which programs on that system ask for the OpenCL loader.
constexpr std::string_view loader_file_on(os::System system) {
    switch (system) {
        case os::System::gnu_linux: return "libOpenCL.so.1";
        case os::System::windows: return "OpenCL.dll";
    }
    return {};
}

inline constexpr std::string_view helper_file =
    os::is_windows() ? "anycl-probe.exe" : "anycl-probe";
inline constexpr std::string_view loader_file = loader_file_on(os::this_system);
inline constexpr std::string_view loader_alias_file = "libOpenCL-alias";

/// A file of lib/anycl, seen from the loader, the library or the command. Empty if it is not there,
/// or is built for another processor or word size.
std::string find_own_file(std::string_view name);
/// The same, as another copy of anycl would find it.
std::string find_file_of(const std::string& module, std::string_view name);

/// As the first argument, this makes the standalone command act as the helper.
inline constexpr std::string_view helper_option = "--as-helper";

/// From now on, the helper is this program, and the loader is what `find_loader` gives.
void become_standalone(std::string (*find_loader)());
bool is_standalone();
/// How a shell starts the standalone command: as "anycl" if PATH leads to it, or else by its path.
/// Empty in any other program.
std::string standalone_command();

}  // namespace anycl::discovery
