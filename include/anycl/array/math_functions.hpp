// NumPy's elementwise functions that are not ufuncs, and its comparisons of whole arrays.
#pragma once

#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Rounds to so many decimal places, which may be negative. A tie goes to the even neighbour.
Array round(const ArrayArg& array, int decimals = 0);
/// Returns the argument of each complex number, in radians.
Array angle(const ArrayArg& array);
/// Returns sin(πx) / (πx), which is 1 at zero.
Array sinc(const ArrayArg& array);

// These refuse complex numbers, whose infinities have no sign.
Array isposinf(const ArrayArg& array);
Array isneginf(const ArrayArg& array);
// These ask whether each element's imaginary part is nonzero, or zero.
Array iscomplex(const ArrayArg& array);
Array isreal(const ArrayArg& array);

/// What nan_to_num() puts in place of each value that is not finite. An array is broadcast.
struct FiniteValues {
    Operand nan = 0;
    /// By default these are the largest and the lowest finite number of the array's type.
    std::optional<Operand> posinf = {};
    std::optional<Operand> neginf = {};
};
/// Returns a copy in which all numbers are finite. Complex numbers are treated part by part.
Array nan_to_num(const ArrayArg& array, const FiniteValues& values = {});

/// Two numbers are close if `|actual - expected| <= atol + rtol * |expected|`.
struct Closeness {
    Operand rtol = 1e-5;
    Operand atol = 1e-8;
    /// Whether a NaN is close to a NaN.
    bool equal_nan = false;
};
Array isclose(const Operand& actual, const Operand& expected, const Closeness& closeness = {});

// These wait for the device.
bool allclose(const Operand& actual, const Operand& expected, const Closeness& closeness = {});
/// Whether the shapes and all elements are equal.
bool array_equal(const ArrayArg& first, const Array& second, bool equal_nan = false);

}  // namespace anycl
