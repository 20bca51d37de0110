// The kernels behind matmul().
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// The products of two stacks of matrices with the same leading axes, placement and type: uint32,
/// uint64, float32 or float64. Neither is empty. The result is in C's order.
Array tiled_product(const Array& left, const Array& right);

}  // namespace anycl::engine
