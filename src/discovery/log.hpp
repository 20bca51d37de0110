// The log that ANYCL_LOG=1 turns on.
#pragma once

#include <string_view>

namespace anycl::discovery {

bool is_logging();

/// Writes "anycl: message" to standard error if logging is on.
void log(std::string_view message);

}  // namespace anycl::discovery
