#pragma once

#include <string>
#include <vector>

namespace anycl::cli {

struct ExplainOptions {
    /// A finding's id, a message, or - for standard input.
    std::string text;
    bool json = false;
};

int execute(const ExplainOptions& options);

/// Returns the ids of the findings of the doctor, the sanitizer and the trace.
std::vector<std::string> finding_ids();

}  // namespace anycl::cli
