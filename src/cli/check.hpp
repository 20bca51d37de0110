// `anycl check KERNEL.cl`
#pragma once

#include <string>
#include <vector>

namespace anycl::cli {

struct CheckOptions {
    std::string file;
    std::string devices;
    bool json = false;
    /// As they were given: a value may be a word of its own.
    std::vector<std::string> compiler_options;
};

/// Takes the compiler's options out of `anycl check ...`, as they follow a compiler's rules.
std::vector<std::string> take_compiler_options(std::vector<const char*>& arguments);

int execute(const CheckOptions& options);

}  // namespace anycl::cli
