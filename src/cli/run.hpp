#pragma once

#include <string>
#include <vector>

namespace anycl::cli {

struct RunOptions {
    /// A value for ANYCL_DEVICES.
    std::string devices;
    std::vector<std::string> program;
};

/// Replaces this process with the program. Returns only if that fails, with the status that a shell
/// would give.
int execute(const RunOptions& options);

}  // namespace anycl::cli
