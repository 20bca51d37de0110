#pragma once

#include <string>

#include "dispatch/startup.hpp"

namespace anycl::runtime {

/// Why programs see no device: a headline, a line for each driver, and the remedy.
std::string explain_no_device(const dispatch::Startup& startup);

}  // namespace anycl::runtime
