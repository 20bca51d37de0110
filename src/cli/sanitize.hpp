#pragma once

#include <optional>
#include <string>

#include "cli/run.hpp"

namespace anycl::cli {

struct SanitizeOptions {
    RunOptions run;
    std::optional<std::string> json;
    bool is_exact = false;
    bool has_no_guards = false;
    bool verbose = false;
};

/// Runs the program, reports on it, and ends this process as the program ended. Returns only if the
/// program did not start, or if it succeeded.
int execute(const SanitizeOptions& options);

}  // namespace anycl::cli
