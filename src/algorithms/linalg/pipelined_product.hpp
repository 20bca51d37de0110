// The kernels behind matmul() on NVIDIA's GPUs, which copy asynchronously and use tensor cores.
#pragma once

#include <optional>

#include "array/device/state.hpp"

namespace anycl::engine {

/// Whether the device has compute capability 8.0, and may run PTX.
bool has_pipelined_product(DeviceState& device_state);

/// Multiplies two non-empty stacks of matrices with the same leading axes, placement and type,
/// which is float16, float32 or float64. The result is in C order. It returns nothing if
/// tiled_product() would be faster, or if the kernel fails its trial.
std::optional<Array> pipelined_product(const Array& left, const Array& right, bool allows_tf32);

}  // namespace anycl::engine
