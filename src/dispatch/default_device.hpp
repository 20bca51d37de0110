#pragma once

#include "api/functions.hpp"

namespace anycl::dispatch {

/// Returns the first choice of ANYCL_DEVICES, or else a discrete GPU before an integrated one, an
/// accelerator and a CPU. If there is a choice, a device that fails the test kernel in a probe is
/// passed over. Returns null if there is no device.
cl_device_id default_device();

}  // namespace anycl::dispatch
