// The operating systems that anycl knows. This is the one place that asks the compiler which of
// them it builds for. Code that needs a system's headers goes into that system's folder here.
#pragma once

namespace anycl::os {

/// Linux is not spelled `linux`, because the compilers' GNU modes define that name as a macro.
enum class System { gnu_linux, windows, macos };

#ifdef _WIN32
inline constexpr System this_system = System::windows;
#elif defined(__linux__)
inline constexpr System this_system = System::gnu_linux;
#elif defined(__APPLE__)
inline constexpr System this_system = System::macos;
#else
#error "anycl builds for Linux, Windows and macOS only"
#endif

// Test for the system that the code needs, and never for the absence of another. Where each system
// needs a value of its own, use a switch, so that the compiler reports a missing case.

constexpr bool is_linux(System system = this_system) { return system == System::gnu_linux; }
constexpr bool is_windows(System system = this_system) { return system == System::windows; }
constexpr bool is_macos(System system = this_system) { return system == System::macos; }

/// Returns whether the system has POSIX's paths, permissions, processes and shell.
constexpr bool is_posix(System system = this_system) {
    switch (system) {
        case System::gnu_linux:
        case System::macos: return true;
        case System::windows: return false;
    }
    return false;
}

}  // namespace anycl::os
