#pragma once

#include <cstddef>
#include <optional>

namespace anycl::cli {

struct InfoOptions {
    bool all = false;
    bool json = false;
    /// The index of a device. It is set only in the child process that builds a kernel for the
    /// report.
    std::optional<std::size_t> build_on;
};

int execute(const InfoOptions& options);

}  // namespace anycl::cli
