#pragma once

#include <cstddef>
#include <optional>

namespace anycl::cli {

struct InfoOptions {
    bool all = false;
    bool json = false;
    /// Set only in the child that builds a kernel for the report: the device's index.
    std::optional<std::size_t> build_on;
};

int execute(const InfoOptions& options);

}  // namespace anycl::cli
