// `anycl selftest`, the hidden command that `anycl doctor --thorough` runs as a child process.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace anycl::cli {

struct SelftestOptions {
    std::string driver;
    /// The device's index among the driver's devices.
    std::size_t device = 0;
    /// The checks to run. If there are none, the child describes the device instead.
    std::vector<std::string> checks;
    std::int64_t milliseconds = 0;
    std::int64_t step_milliseconds = 0;
};

int execute(const SelftestOptions& options);

}  // namespace anycl::cli
