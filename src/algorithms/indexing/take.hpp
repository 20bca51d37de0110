#pragma once

#include <cstdint>
#include <limits>

#include <anycl/array/indexing.hpp>

namespace anycl::engine {

/// Returns `positions` as `mode` maps them onto an axis of `length`, with booleans as 0 and 1.
/// With IndexMode::raise, the caller still has to check the bounds.
Array apply_index_mode(const Array& positions, std::int64_t length, IndexMode mode);

/// Returns the narrower of int32 and int64 that can count so far.
inline DType counter_up_to(std::int64_t count) {
    return count <= std::numeric_limits<std::int32_t>::max() ? DType::int32 : DType::int64;
}

/// Returns `count` of the values in C order, repeated if there are too few. It may be a view.
Array cycled(const Array& values, std::int64_t count);

// These two are for positions that are known to be in bounds, and do not wait for the device.

/// Returns the elements that lie `positions * stride` bytes after those of `origins`. The two
/// arrays are broadcast together.
Array gather_in_bounds(const Array& origins, const Array& positions, std::int64_t stride);
/// Copies the slices along an axis at a vector of positions.
Array take_in_bounds(const Array& array, const Array& positions, std::size_t axis);

}  // namespace anycl::engine
