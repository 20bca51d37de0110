// `anycl manual`
#pragma once

#include "cli/command_spec.hpp"

namespace anycl::cli {

struct ManualOptions {
    CommandLineSpec spec;
};

/// Prints anycl(1), in roff.
int execute(const ManualOptions& options);

}  // namespace anycl::cli
