// Everything about a machine and a program that decides which drivers the program gets.
#pragma once

#include <string>

#include "os/environment.hpp"
#include "os/library_search.hpp"

namespace anycl::discovery {

struct Host {
    /// Put before each well-known folder. Empty but for a tree that stands in for a machine.
    std::string root;
    /// Empty for a privileged process, which must not obey its caller.
    os::Environment environment;
    bool privileged = false;
    /// The program as it was started. It may lie in a conda or virtual environment.
    std::string program;
    os::LibrarySearch library_search;

    static Host current();
};

}  // namespace anycl::discovery
