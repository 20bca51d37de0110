// Reductions over any axes. On one device, the same input always gives the same result.
#pragma once

#include <optional>

#include <anycl/array/array.hpp>

namespace anycl {

/// `sum(a, {.axes = 0})`. Without axes it takes all, and the result has no dimensions.
struct Over {
    std::optional<Axes> axes = {};
    /// Leaves each reduced axis in the shape, with one element.
    bool keep_dims = false;
    /// The type in which to add or multiply, and of the result.
    std::optional<DType> dtype = {};
};

/// Both widen booleans and integers to 64 bits.
Array sum(const Array& array, const Over& over = {});
Array prod(const Array& array, const Over& over = {});
/// All four choose a NaN over any number, and the last two the first of equals.
Array min(const Array& array, const Over& over = {});
Array max(const Array& array, const Over& over = {});
Array argmin(const Array& array, const Over& over = {});
Array argmax(const Array& array, const Over& over = {});
Array any(const Array& array, const Over& over = {});
Array all(const Array& array, const Over& over = {});

Array mean(const Array& array, const Over& over = {});
/// The squared deviations are divided by the count less `ddof`.
Array var(const Array& array, const Over& over = {}, double ddof = 0);
Array stddev(const Array& array, const Over& over = {}, double ddof = 0);

/// The sum of the products of two arrays that broadcast, in one pass.
Array sum_of_products(const Array& left, const Array& right, const Over& over = {},
                      bool conjugate_left = false);

}  // namespace anycl
