// Helpers for functions that take axes as arguments.
#pragma once

#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns the axes as non-negative numbers. It refuses one that is out of bounds or repeated.
Axes normalized_axes(const Axes& axes, std::size_t ndim);
/// Returns the axes below `ndim` that are not among the normalized `axes`, in ascending order.
Axes other_axes(const Axes& axes, std::size_t ndim);
/// Returns 0, 1, ..., ndim - 1.
inline Axes every_axis(std::size_t ndim) { return other_axes({}, ndim); }

/// Returns the lengths of the normalized `axes`.
Shape lengths_of(const Array& array, const Axes& axes);
/// Returns the shape with length 1 along the normalized `axes`, as `keep_dims` asks.
Shape with_unit_axes(Shape shape, const Axes& axes);
/// Returns the numbers of `first`, followed by those of `second`.
Dims joined_dims(Dims first, const Dims& second);

/// Returns a view with axes of length 1 in front, so that it has at least `ndim` dimensions.
Array with_leading_axes(const Array& array, std::size_t ndim);
/// Returns the view that applies `index` to one axis and keeps the others whole.
Array slice_along(const Array& array, std::size_t axis, const Index& index);

}  // namespace anycl::engine
