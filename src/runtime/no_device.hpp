#pragma once

#include <string>

#include "dispatch/startup.hpp"

namespace anycl::runtime {

/// Returns why a driver gives no device, as a clause that stands alone.
std::string why_no_device_from(const discovery::Candidate& candidate);

/// Returns why programs see no device: a headline, a line for each driver, and the remedy.
std::string explain_no_device(const dispatch::Startup& startup,
                              const std::string& command = "anycl");

}  // namespace anycl::runtime
