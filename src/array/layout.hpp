// Arithmetic on shapes and strides.
#pragma once

#include <optional>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns the number of elements. It throws for a negative size, and for a byte count that could
/// overflow.
std::int64_t checked_size(const Shape& shape, DType dtype);

/// Returns the axis as an index from 0, where -1 means the last. It throws if the axis is out of
/// range.
std::size_t checked_axis(std::int64_t axis, std::size_t ndim);

Strides contiguous_strides(const Shape& shape, std::int64_t item_size, Order order = Order::c);
/// Returns contiguous strides that order the dimensions as the strides `model` do.
Strides strides_like(const Shape& shape, std::int64_t item_size, const Strides& model);
/// Returns the strides that give `array` the new shape in C order without a copy, if there are any.
std::optional<Strides> strides_for_reshape(const Array& array, const Shape& shape);

/// A view touches the bytes from `first` up to, but not including, `end`.
struct ByteRange {
    std::int64_t first = 0;
    std::int64_t end = 0;
};
ByteRange byte_range_of(const Array& array);
/// Returns the range of a view that has at least one element.
ByteRange byte_range_of(const Shape& shape, const Strides& strides, std::int64_t offset,
                        std::int64_t item_size);

/// Whether the arrays' byte ranges intersect.
bool may_overlap(const Array& first, const Array& second);
/// Whether the arrays have the same address, shape, strides and element size.
bool is_same_view(const Array& first, const Array& second);

}  // namespace anycl::engine
