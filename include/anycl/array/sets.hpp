// Arrays as sets of their elements. The arrays are flattened, and each result is a vector in
// ascending order. As its size depends on the elements, each function waits for the device.
//
// A NaN of one array equals none of the other. With `assume_unique`, the caller promises that
// neither array repeats an element.
#pragma once

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Returns the distinct elements that are in either array.
Array union1d(const ArrayArg& first, const Array& second);
/// Returns the distinct elements that are in both arrays.
Array intersect1d(const ArrayArg& first, const Array& second);
/// Returns the distinct elements that are in exactly one of the arrays.
Array setxor1d(const ArrayArg& first, const Array& second, bool assume_unique = false);
/// Returns the distinct elements of `first` that are not in `second`. With `assume_unique` they
/// keep their order.
Array setdiff1d(const ArrayArg& first, const Array& second, bool assume_unique = false);

struct Intersection {
    Array values;
    /// These are the positions in the flattened arrays at which each value first occurs.
    Array first_indices;
    Array second_indices;
};
/// Returns what intersect1d() does, and where the values come from.
Intersection intersect1d_with_indices(const ArrayArg& first, const Array& second);

}  // namespace anycl
