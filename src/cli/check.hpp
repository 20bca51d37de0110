// `anycl check KERNEL.cl`
#pragma once

#include <string>
#include <vector>

namespace anycl::cli {

struct CheckOptions {
    std::string file;
    std::string devices;
    bool json = false;
    /// The compiler options as they were given, so an option's value may be a separate element.
    std::vector<std::string> compiler_options;
};

/// Removes the compiler options from `anycl check ...` and returns them, as CLI11 cannot parse
/// their syntax.
std::vector<std::string> take_compiler_options(std::vector<const char*>& arguments);

int execute(const CheckOptions& options);

}  // namespace anycl::cli
