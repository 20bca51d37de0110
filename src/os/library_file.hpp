// A look at a library file before this process maps it.
#pragma once

#include <string>

namespace anycl::os {

struct LibraryFile {
    enum class State {
        loadable,
        unreadable,
        /// Not a shared library, or cut short. The linker dies of SIGBUS on the latter.
        invalid,
        /// For another processor or word size.
        foreign,
    };

    State state = State::loadable;
    /// In words that follow the path: "is cut short".
    std::string problem;
    /// The name that the library gives itself, if any.
    std::string soname;
};

LibraryFile inspect_library(const std::string& path);

/// Whether the library's own symbol names, defined or imported, include `name`.
bool mentions_symbol(const std::string& path, const std::string& name);

}  // namespace anycl::os
