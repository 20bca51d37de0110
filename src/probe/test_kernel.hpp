// Tests that a device works. Both functions report their stages and any fault.
#pragma once

#include <string>

#include "api/functions.hpp"

namespace anycl::probe {

/// Builds, runs and verifies a small kernel, and returns whether all went well. `cache_salt` goes
/// into the options, so the driver cannot reuse a kernel that it cached under another salt.
bool test_device(cl_platform_id platform, cl_device_id device, const std::string& cache_salt);

/// Builds `source` and reports the log, also that of a build that succeeds.
void build_on_device(cl_platform_id platform, cl_device_id device, const std::string& source,
                     const std::string& options);

}  // namespace anycl::probe
