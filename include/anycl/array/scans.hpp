// Running sums and products, and selection by a mask. On one device, the same input always gives
// the same result.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <anycl/array/array_arg.hpp>
#include <anycl/array/reductions.hpp>

namespace anycl {

/// Returns the running sums along an axis. Without an axis, the array is flattened first. Without a
/// `dtype`, booleans and integers widen to 64 bits.
Array cumsum(const Array& array, std::optional<std::int64_t> axis = {},
             std::optional<DType> dtype = {});
/// Returns the running products, with the rules of cumsum().
Array cumprod(const Array& array, std::optional<std::int64_t> axis = {},
              std::optional<DType> dtype = {});
/// Works as cumsum() does, and counts each NaN as 0.
Array nancumsum(const ArrayArg& array, std::optional<std::int64_t> axis = {},
                std::optional<DType> dtype = {});
/// Works as cumprod() does, and counts each NaN as 1.
Array nancumprod(const ArrayArg& array, std::optional<std::int64_t> axis = {},
                 std::optional<DType> dtype = {});

/// Holds the arguments of cumulative_sum() and cumulative_prod().
struct CumulativeOptions {
    /// The axis is required if the array has more than one dimension.
    std::optional<std::int64_t> axis = {};
    std::optional<DType> dtype = {};
    /// If true, the result is one element longer, and starts with 0 for sums or 1 for products.
    bool include_initial = false;
};
/// Returns the running sums, as the array API standard defines them.
Array cumulative_sum(const ArrayArg& array, const CumulativeOptions& options = {});
/// Returns the running products, as the array API standard defines them.
Array cumulative_prod(const ArrayArg& array, const CumulativeOptions& options = {});

/// Counts the nonzero elements, by default as int64.
Array count_nonzero(const ArrayArg& array, const ReduceOptions& options = {});

// The functions below wait for the device, as the size of the result depends on the elements.

/// Returns the int64 positions of the nonzero elements in the flattened array.
Array flatnonzero(const Array& array);
/// Returns the positions of the nonzero elements, as one int64 vector for each axis.
std::vector<Array> nonzero(const Array& array);
/// Returns the positions of the nonzero elements, as an int64 matrix with one row for each.
Array argwhere(const ArrayArg& array);

// The mask comes second here, whereas NumPy's compress() and extract() take it first.

/// Returns a vector of the `values`, in C order, at which a `mask` of the same shape is nonzero.
Array compress(const Array& values, const Array& mask);
/// Returns the slices along an axis at which the vector `mask` is nonzero. A mask that is shorter
/// than the axis drops the remaining slices.
Array compress(const Array& values, const Array& mask, std::int64_t axis);
/// Flattens both arrays, which may differ in shape, and returns the values where `mask` is nonzero.
Array extract(const ArrayArg& values, const Array& mask);

}  // namespace anycl
