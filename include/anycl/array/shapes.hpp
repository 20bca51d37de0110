// Views of an array with other axes. None of these functions copies an element.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Removes every axis of length 1.
Array squeeze(const ArrayArg& array);
/// Removes the given axes, which must have length 1.
Array squeeze(const ArrayArg& array, const Axes& axes);
/// Inserts axes of length 1. `axes` are their positions in the result.
Array expand_dims(const ArrayArg& array, const Axes& axes);

/// Turns a 0-d array into a vector of one element, and returns any other array as it is.
Array atleast_1d(const ArrayArg& array);
/// Puts axes of length 1 in front until the array has at least two dimensions.
Array atleast_2d(const ArrayArg& array);
/// Does what atleast_2d() does, and then gives a matrix a last axis of length 1.
Array atleast_3d(const ArrayArg& array);
/// Broadcasts the arrays to their common shape.
std::vector<Array> broadcast_arrays(const ArrayListArg& arrays);

/// Exchanges two axes.
Array swapaxes(const ArrayArg& array, std::int64_t first, std::int64_t second);
/// Transposes each matrix of a stack, by exchanging the last two axes.
inline Array matrix_transpose(const ArrayArg& array) { return swapaxes(array, -2, -1); }
/// Moves each axis in `from` to the matching position in `to`, as in `moveaxis(a, 0, -1)` or
/// `moveaxis(a, {0, 1}, {-1, -2})`. The other axes keep their order.
Array moveaxis(const Array& array, const Axes& from, const Axes& to);

/// Reverses the order of the elements along every axis.
Array flip(const ArrayArg& array);
/// Reverses the order of the elements along the given axes.
Array flip(const ArrayArg& array, const Axes& axes);
/// Reverses the order of the rows, which is axis 0.
inline Array flipud(const ArrayArg& array) { return flip(array, 0); }
/// Reverses the order of the columns, which is axis 1.
inline Array fliplr(const ArrayArg& array) { return flip(array, 1); }
/// Rotates by `turns` right angles, from the first of two axes towards the second.
Array rot90(const ArrayArg& array, std::int64_t turns = 1, const Axes& axes = {0, 1});

/// Returns the diagonal that lies `offset` places above the main one, or below it if `offset` is
/// negative. The result loses the two axes of the matrices, and has the diagonal as its last axis.
Array diagonal(const ArrayArg& array, std::int64_t offset = 0, std::int64_t row_axis = 0,
               std::int64_t column_axis = 1);

/// Returns every position of a window that has one length for each of `axes`, by default for all.
/// The window's axes come last. Neighbouring windows overlap, so do not write to the result.
Array sliding_window_view(const ArrayArg& array, const Shape& window,
                          const std::optional<Axes>& axes = {});

}  // namespace anycl
