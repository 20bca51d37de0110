// The portable kernels behind matmul().
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Multiplies two non-empty stacks of matrices with the same leading axes, placement and type,
/// which is uint32, uint64, float32 or float64. The result is in C order.
Array tiled_product(const Array& left, const Array& right);

/// Returns how many micro-tiles of the CPU's kernel cover a result. Each takes a few nanoseconds
/// for each element of the depth, however little of it is used.
std::int64_t micro_tiles(std::int64_t rows, std::int64_t columns, DType dtype);

}  // namespace anycl::engine
