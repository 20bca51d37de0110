// The kernels behind matmul().
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Multiplies two non-empty stacks of matrices with the same leading axes, placement and type,
/// which is uint32, uint64, float32 or float64. The result is in C order.
Array tiled_product(const Array& left, const Array& right);

}  // namespace anycl::engine
