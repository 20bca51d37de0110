// Joining and rearranging arrays.
#pragma once

#include <cstdint>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl {

/// A view in which the axis `from` has the position `to`.
Array moveaxis(const Array& array, std::int64_t from, std::int64_t to);

/// Along an axis that they have.
Array concatenate(const std::vector<Array>& arrays, std::int64_t axis = 0);
/// Along a new axis.
Array stack(const std::vector<Array>& arrays, std::int64_t axis = 0);

/// What leaves the axis at one end enters it at the other.
Array roll(const Array& array, std::int64_t shift, std::int64_t axis);
/// The differences between neighbours, taken `times` over.
Array diff(const Array& array, std::int64_t times = 1, std::int64_t axis = -1);

}  // namespace anycl
