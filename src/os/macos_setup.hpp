// What a Mac's kernel says of the machine and of a process, as plain values. Nothing here
// interprets them, so that all that does can be tested on any system.
#pragma once

#include <optional>
#include <string>

namespace anycl::os {

struct MacosSetup {
    /// The product's version, such as "14.6.1".
    std::string version;
    /// Whether the machine has an Arm processor, whatever this process is built for.
    bool is_apple_silicon = false;
};

/// Reads the setup of the running macOS. On other systems the result is empty.
MacosSetup macos_setup();

/// Returns whether process `id`, by default this one, is x86-64 code that Rosetta translates. It is
/// false on other systems, and for a process that does not exist.
bool is_translated(std::optional<int> id = {});

}  // namespace anycl::os
