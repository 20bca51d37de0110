#pragma once

#include "api/functions.hpp"

namespace anycl::dispatch {

/// The first choice of ANYCL_DEVICES, else a discrete GPU before an integrated one, an accelerator
/// and a CPU. Where there is a choice, a device that fails a test kernel in a child process is
/// passed over; that verdict is cached. Null if there is no device.
cl_device_id default_device();

}  // namespace anycl::dispatch
