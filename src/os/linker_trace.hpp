// Learns from LD_DEBUG which libraries a child process loaded, and which it failed to find.
#pragma once

#include <string>
#include <vector>

#include "os/environment.hpp"

namespace anycl::os {

/// Makes glibc's linker describe each load on standard error. Wrapping dlopen() instead would
/// change its result, which depends on the caller's RUNPATH.
void trace_linker(Environment& environment);

struct FailedOpen {
    /// The library that called dlopen().
    std::string requester;
    /// The library that it asked for, and then each dependency down to the one that was not found.
    std::vector<std::string> chain;
};

struct LinkerTrace {
    /// The paths of the loaded libraries. They are known even if the child has crashed.
    std::vector<std::string> loaded;
    std::vector<FailedOpen> failed_opens;
};

/// Removes the linker's lines from `errors`, and returns what they tell.
LinkerTrace take_linker_trace(std::string& errors);

}  // namespace anycl::os
