// Removing, inserting and overwriting elements.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

// These two return a new array. Without an axis, the array is flattened first. `where` is a
// position, a Slice, an array of positions or a mask; an array makes them wait for the device.

/// Leaves out the slices at `where` along an axis. This is NumPy's delete().
Array erase(const ArrayArg& array, const Index& where, std::optional<std::int64_t> axis = {});
/// Puts `values` before the slices at `where` along an axis. One position takes any number of
/// slices, and several take one each. With a plain position, axis 0 of `values` counts the slices.
Array insert(const ArrayArg& array, const Index& where, const Operand& values,
             std::optional<std::int64_t> axis = {});

/// Holds the options of trim_zeros(), as in `trim_zeros(a, {.front = false})`.
struct TrimOptions {
    bool front = true;
    bool back = true;
    /// By default all axes are trimmed.
    std::optional<Axes> axes = {};
};
/// Returns a view without the slices of zeros at the ends of the axes. It waits for the device.
Array trim_zeros(const ArrayArg& array, const TrimOptions& options = {});

// These write into the array. They take `values` in C order, and repeat them if there are too few.

/// Sets the elements whose positions along all axes are equal. With `wrap`, the diagonal of a tall
/// matrix starts again after a gap of one row.
void fill_diagonal(const ArrayArg& array, const Operand& values, bool wrap = false);
/// Sets the elements at which a `mask` of the same size is nonzero: the nth of them to value n.
void place(const ArrayArg& array, const Array& mask, const Operand& values);
/// Sets the elements at which a `mask` of the same size is nonzero: element n to value n.
void putmask(const ArrayArg& array, const Array& mask, const Operand& values);

}  // namespace anycl
