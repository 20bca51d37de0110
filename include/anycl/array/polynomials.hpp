// Polynomials, each as the vector of its coefficients, with that of the highest power first.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Holds the arguments of vander().
struct VanderOptions {
    /// The default makes the matrix square.
    std::optional<std::int64_t> columns = {};
    /// If true, the first column has the power 0. Otherwise the last one has.
    bool increasing = false;
};
/// Returns the Vandermonde matrix, whose row i holds the powers of `values[i]`. Its type is the
/// common one of the values and int64.
Array vander(const ArrayArg& values, const VanderOptions& options = {});

/// Evaluates a polynomial at each of `points`, by Horner's rule.
Array polyval(const ArrayArg& polynomial, const Array& points);

Array polyadd(const ArrayArg& left, const Array& right);
Array polysub(const ArrayArg& left, const Array& right);
/// Multiplies two polynomials without their leading zeros, for which it waits for the device.
Array polymul(const ArrayArg& left, const Array& right);

struct PolynomialDivision {
    Array quotient;
    /// Leading coefficients of at most 1e-8 are left out.
    Array remainder;
};
/// Divides in floating point. It waits for the device, as the remainder's size depends on it.
PolynomialDivision polydiv(const ArrayArg& dividend, const Array& divisor);

/// Returns the derivative of the given order.
Array polyder(const ArrayArg& polynomial, std::int64_t order = 1);
/// Integrates `order` times. `constants` has the constant term of each integration, or one for all
/// of them. The default is zero.
Array polyint(const ArrayArg& polynomial, std::int64_t order = 1,
              const std::optional<Array>& constants = {});

}  // namespace anycl
