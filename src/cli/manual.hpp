// `anycl manual`
#pragma once

#include "cli/outline.hpp"

namespace anycl::cli {

struct ManualOptions {
    Outline outline;
};

/// Prints anycl(1), in roff.
int execute(const ManualOptions& options);

}  // namespace anycl::cli
