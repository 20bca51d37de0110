// Arithmetic on shapes and strides.
#pragma once

#include <optional>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// The number of elements. It refuses a negative size, and more bytes than can be counted.
std::int64_t checked_size(const Shape& shape, DType dtype);

/// The axis that a caller means, where -1 is the last.
std::size_t checked_axis(std::int64_t axis, std::size_t ndim);

Strides contiguous_strides(const Shape& shape, std::int64_t item_size, Order order = Order::c);
/// Contiguous, with the dimensions in the order of their sizes in `model`.
Strides strides_like(const Shape& shape, std::int64_t item_size, const Strides& model);
/// The strides under which the elements of `array` have the new shape in C's order, if any do.
std::optional<Strides> strides_for_reshape(const Array& array, const Shape& shape);

/// The bytes that a view touches, from `first` up to but without `end`.
struct ByteRange {
    std::int64_t first = 0;
    std::int64_t end = 0;
};
ByteRange byte_range_of(const Array& array);

/// Whether they may share a byte.
bool may_overlap(const Array& first, const Array& second);
/// Whether each element of one is the same element of the other.
bool is_same_view(const Array& first, const Array& second);

}  // namespace anycl::engine
