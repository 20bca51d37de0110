// The kernel that computes sliding sums in float64 on NVIDIA's tensor cores.
#pragma once

#include <optional>

#include "algorithms/signal/sliding_plan.hpp"

namespace anycl::engine {

/// Returns nothing if the device lacks such cores, or if the kernel does not build or fails its
/// trial. It is built and tried once for a device.
std::optional<SlidingKernel> tensor_core_sliding_kernel(DeviceState& device_state);

}  // namespace anycl::engine
