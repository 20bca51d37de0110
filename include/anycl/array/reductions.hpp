// Reductions over any axes. On one device, the same input always gives the same result.
#pragma once

#include <optional>

#include <anycl/array/array.hpp>

namespace anycl {

/// `sum(a, {.axes = 0})`. Without axes it takes all, and the result has no dimensions.
struct ReduceOptions {
    std::optional<Axes> axes = {};
    /// Leaves each reduced axis in the shape, with one element.
    bool keep_dims = false;
    /// The type in which to add or multiply, and of the result.
    std::optional<DType> dtype = {};
};
/// This is the name that release 0.1 has for it.
using Over = ReduceOptions;

/// Both widen booleans and integers to 64 bits.
Array sum(const Array& array, const ReduceOptions& options = {});
Array prod(const Array& array, const ReduceOptions& options = {});
/// All four choose a NaN over any number, and the last two the first of equals.
Array min(const Array& array, const ReduceOptions& options = {});
Array max(const Array& array, const ReduceOptions& options = {});
Array argmin(const Array& array, const ReduceOptions& options = {});
Array argmax(const Array& array, const ReduceOptions& options = {});
Array any(const Array& array, const ReduceOptions& options = {});
Array all(const Array& array, const ReduceOptions& options = {});

Array mean(const Array& array, const ReduceOptions& options = {});
/// The squared deviations are divided by the count less `ddof`.
Array var(const Array& array, const ReduceOptions& options = {}, double ddof = 0);
Array stddev(const Array& array, const ReduceOptions& options = {}, double ddof = 0);

/// The sum of the products of two arrays that broadcast, in one pass.
Array sum_of_products(const Array& left, const Array& right, const ReduceOptions& options = {},
                      bool conjugate_left = false);

}  // namespace anycl
