// Everything about a machine and a program that decides which drivers the program gets.
#pragma once

#include <string>

#include "os/environment.hpp"
#include "os/library_search.hpp"
#include "os/system.hpp"
#include "os/windows_setup.hpp"

namespace anycl::discovery {

struct Host {
    /// Put before each well-known folder. Empty but for a tree that stands in for a machine.
    std::string root;
    /// Empty for a privileged process, which must not obey its caller.
    os::Environment environment;
    bool privileged = false;
    /// The program as it was started. It may lie in a conda or virtual environment.
    std::string program;
    /// The folder, such as site-packages, that holds this copy of anycl if it is Python's package.
    std::string python_packages;
    os::LibrarySearch library_search;
    /// Libraries of the program that the probe helper loads first, each after those that it needs.
    std::vector<std::string> program_libraries;
    /// The system whose rules apply. Tests apply Windows' rules on Linux.
    os::System system = os::this_system;
    /// The registry values, adapters and folders of Windows. It is empty on other systems.
    os::WindowsSetup windows;
    /// What an elevated process has left out of `environment`.
    os::Environment ignored;

    static Host current();

    /// Takes these variables, less those that an elevated process ignores.
    void set_environment(const os::Environment& variables);
    /// The entries of a variable that holds a list of paths. A value that is itself an existing
    /// path is one entry, whatever it contains.
    std::vector<std::string> paths_in(std::string_view variable) const;
    /// Whether a relative path may lead to code.
    bool trusts_working_folder() const { return !privileged && os::is_posix(system); }
};

/// Whether a program's name is that of a Python interpreter: python3.11, Pythonw.exe.
bool is_python(std::string_view program);

/// This process's variables, less those that it ignores if it is elevated.
os::Environment obeyed_environment();

/// "an elevated process ignores OCL_ICD_VENDORS".
std::string why_ignored(std::string_view variable);

}  // namespace anycl::discovery
