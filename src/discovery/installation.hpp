// Locates anycl's own files. They find each other by relative path, so the tree can be moved.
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
        case os::System::macos: return "libOpenCL.1.dylib";
    }
    return {};
}

inline constexpr std::string_view helper_file =
    os::is_windows() ? "anycl-probe.exe" : "anycl-probe";
inline constexpr std::string_view loader_file = loader_file_on(os::this_system);
/// The layer behind `anycl trace` and `anycl sanitize`.
inline constexpr std::string_view layers_file = [] {
    switch (os::this_system) {
        case os::System::gnu_linux: return "libanycl-layers.so";
        case os::System::windows: return "anycl-layers.dll";
        case os::System::macos: return "libanycl-layers.dylib";
    }
    return "";
}();
inline constexpr std::string_view loader_alias_file = "libOpenCL-alias";

/// Returns the path of a file of lib/anycl, searching from the loader, library or command that
/// holds this code. The path is empty if the file is absent, or is built for another architecture.
std::string find_own_file(std::string_view name);
/// Like find_own_file(), but searches from `module`, which belongs to another copy of anycl.
std::string find_file_of(const std::string& module, std::string_view name);

/// As the first argument, this option makes the standalone command act as the probe helper.
inline constexpr std::string_view helper_option = "--as-helper";

/// Makes this program its own probe helper, and makes `find_loader` supply the loader's path.
void become_standalone(std::string (*find_loader)());
bool is_standalone();
/// Returns the word with which a shell starts the standalone command: "anycl" if PATH leads to it,
/// or else its path. Returns an empty string in any other program.
std::string standalone_command();

}  // namespace anycl::discovery
