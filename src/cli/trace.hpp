#pragma once

#include <optional>
#include <string>

#include "cli/run.hpp"

namespace anycl::cli {

struct TraceOptions {
    RunOptions run;
    std::optional<std::string> timeline;
    std::optional<std::string> json;
    bool logs_calls = false;
};

/// Runs the program, reports on it, and ends this process as the program ended. Returns only if the
/// program did not start, or if it succeeded.
int execute(const TraceOptions& options);

}  // namespace anycl::cli
