// Everything about a machine and a program that decides which drivers the program gets.
#pragma once

#include <string>

#include "os/environment.hpp"
#include "os/library_search.hpp"
#include "os/system.hpp"
#include "os/windows_setup.hpp"

namespace anycl::discovery {

struct Host {
    /// A prefix for each well-known folder. It is empty except in tests, where a tree stands in for
    /// a machine.
    std::string root;
    /// The program's variables. A privileged process gets none, as it must not obey its caller.
    os::Environment environment;
    bool privileged = false;
    /// The program's path as it was started. It may lie in a conda or virtual environment.
    std::string program;
    /// If this copy of anycl is the Python package, the folder that holds it, such as
    /// site-packages.
    std::string python_packages;
    os::LibrarySearch library_search;
    /// The program's libraries that the probe helper loads first, each after its dependencies.
    std::vector<std::string> program_libraries;
    /// The system whose rules apply. Tests apply Windows' rules on Linux.
    os::System system = os::this_system;
    /// The registry values, adapters and folders of Windows. It is empty on other systems.
    os::WindowsSetup windows;
    /// The variables that an elevated process has left out of `environment`.
    os::Environment ignored;

    static Host current();

    /// Sets `environment`, and moves the variables that an elevated process ignores to `ignored`.
    void set_environment(const os::Environment& variables);
    /// Returns the entries of a variable that holds a list of paths. A value that is itself an
    /// existing path is one entry, whatever it contains.
    std::vector<std::string> paths_in(std::string_view variable) const;
    /// Returns whether a driver or layer may be loaded through a relative path.
    bool trusts_working_folder() const { return !privileged && os::is_posix(system); }
};

/// Returns whether a program's name is that of a Python interpreter: python3.11, Pythonw.exe.
bool is_python(std::string_view program);

/// Returns this process's variables, without those that it ignores if it is elevated.
os::Environment obeyed_environment();

/// Returns a message such as "an elevated process ignores OCL_ICD_VENDORS".
std::string why_ignored(std::string_view variable);

}  // namespace anycl::discovery
