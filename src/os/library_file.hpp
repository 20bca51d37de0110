// Inspects a library file before this process maps it.
#pragma once

#include <string>

namespace anycl::os {

struct LibraryFile {
    enum class State {
        loadable,
        unreadable,
        /// The file is not a shared library, or is truncated and would raise SIGBUS in the linker.
        invalid,
        /// The library is for another processor or word size.
        foreign,
    };

    State state = State::loadable;
    /// What is wrong, in words that follow the path: "is empty".
    std::string problem;
    /// The name that the library gives itself, if any.
    std::string soname;
};

/// On macOS, a library in the system's shared cache is loadable, although it is no file.
LibraryFile inspect_library(const std::string& path);

/// Returns whether the library's own symbol names, defined or imported, include `name`. A library
/// that is no file has none.
bool mentions_symbol(const std::string& path, const std::string& name);

}  // namespace anycl::os
