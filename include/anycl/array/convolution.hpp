// Convolution and correlation of vectors, as direct sums of products. Integers wrap, booleans give
// the "or" of "and"s, and float16 is summed in float32.
#pragma once

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Says which sums a convolution returns, for vectors of the lengths n and m, where n >= m.
enum class ConvolveMode {
    valid,  ///< The n - m + 1 sums for which the vectors overlap completely.
    same,   ///< The n sums in the middle.
    full,   ///< All n + m - 1 sums.
};

/// Returns the sums over j of `left[j] * right[k - j]`. A 0-d operand counts as one element.
Array convolve(const ArrayArg& left, const Array& right, ConvolveMode mode = ConvolveMode::full);
/// Returns the sums over j of `left[j + k] * conjugate(right[j])`.
Array correlate(const ArrayArg& left, const Array& right, ConvolveMode mode = ConvolveMode::valid);

}  // namespace anycl
