// Starts an ICD: a driver whose objects begin with the address of its dispatch table.
#pragma once

#include "dispatch/driver.hpp"
#include "os/library.hpp"

namespace anycl::dispatch {

/// Lists the platforms that `get_ids` returns, and publishes their routes. Throws a Fault.
Driver start_icd(os::Library library, LookUp look_up, clIcdGetPlatformIDsKHR_fn get_ids);

}  // namespace anycl::dispatch
