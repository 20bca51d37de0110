// What is known of a Mac's files without one at hand. Paths here are the Mac's own.
#pragma once

#include <string_view>

namespace anycl::binary {

/// Returns whether only Apple can put a library at this path. Since macOS 11 those libraries are
/// in the shared cache, and not on disk.
bool is_macos_system_path(std::string_view path);

/// Returns whether this path puts a loader or PoCL among the system's libraries, as Linux does.
/// Apple ships neither, and nobody else can write there.
bool is_absent_from_macos(std::string_view path);

/// Returns whether this is one of the system's libraries that programs commonly use.
bool is_known_macos_library(std::string_view path);

/// Returns whether this path is in a folder that a Mac's owner fills, as Homebrew's is.
bool is_macos_owner_path(std::string_view path);

/// Returns whether System Integrity Protection guards the program at this path.
bool is_protected_macos_program(std::string_view path);

}  // namespace anycl::binary
