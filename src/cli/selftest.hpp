// The child process of `anycl doctor --thorough`. It is no command for people.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace anycl::cli {

struct SelftestOptions {
    std::string driver;
    /// Among the driver's devices.
    std::size_t device = 0;
    /// Without any, the device is described.
    std::vector<std::string> checks;
    std::int64_t milliseconds = 0;
    std::int64_t step_milliseconds = 0;
};

int execute(const SelftestOptions& options);

}  // namespace anycl::cli
