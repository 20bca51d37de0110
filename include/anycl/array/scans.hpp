// Running sums and products, and selection by a mask. On one device, the same input always gives
// the same result.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl {

/// Without an axis, both take the elements in C's order and give one dimension. Without a `dtype`,
/// both widen booleans and integers to 64 bits.
Array cumsum(const Array& array, std::optional<std::int64_t> axis = {},
             std::optional<DType> dtype = {});
Array cumprod(const Array& array, std::optional<std::int64_t> axis = {},
              std::optional<DType> dtype = {});

// These wait for the device, as the size of the result depends on the elements.

/// The int64 positions, in C's order, of the elements that are not zero.
Array flatnonzero(const Array& array);
/// The same elements by their positions along each axis.
std::vector<Array> nonzero(const Array& array);
/// The `values`, in C's order, at which a `mask` of the same shape is not zero.
Array compress(const Array& values, const Array& mask);

}  // namespace anycl
