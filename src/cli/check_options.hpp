#pragma once

#include <string>
#include <vector>

namespace anycl::cli {

/// OpenCL takes options as one string, and no way of quoting in it works with all drivers.
struct CompilerOptions {
    /// Throws UsageError.
    explicit CompilerOptions(const std::vector<std::string>& words);

    std::vector<std::string> include_folders;
    /// Lines to put before the source, in place of macro options that would need quotes.
    std::string prelude;
    /// The remaining options, which are passed to the compiler unchanged.
    std::vector<std::string> plain;
};

bool needs_quotes(const std::string& word);

}  // namespace anycl::cli
