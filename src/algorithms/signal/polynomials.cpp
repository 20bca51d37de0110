#include <algorithm>

#include <anycl/array/convolution.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/creation_like.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/polynomials.hpp>
#include <anycl/array/scans.hpp>

#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// This is the absolute tolerance of isclose(), by which NumPy shortens a remainder.
constexpr double negligible_coefficient = 1e-8;
/// Up to so many columns, products that fuse are faster than a scan of short rows.
constexpr std::int64_t max_fused_powers = 16;

std::int64_t coefficient_count(const Array& polynomial) {
    if (polynomial.ndim() == 0)
        refuse(ErrorKind::type, "a polynomial is a vector of coefficients, but got a 0-d array");
    return polynomial.shape()[0];
}

Array as_coefficient_vector(const Array& polynomial) {
    if (polynomial.ndim() > 1) {
        refuse(ErrorKind::value, "a polynomial is a vector of coefficients, but got the shape ",
               polynomial.shape().to_string());
    }
    return atleast_1d(polynomial);
}

/// Returns `highest`, `highest - 1`, ..., 1.
Array falling_exponents(const Placement& placement, std::int64_t highest) {
    return arange(placement, highest, 0, -1);
}

/// Puts zeros before the coefficients, if `other` has more of them.
Array aligned_with(const Array& polynomial, const Array& other) {
    Array coefficients = atleast_1d(polynomial);
    const std::int64_t missing = atleast_1d(other).shape()[0] - coefficients.shape()[0];
    if (missing <= 0) return coefficients;
    return concatenate({zeros(polynomial.placement(), missing, polynomial.dtype()), coefficients});
}

/// Drops the leading coefficients that `is_dropped` marks, but never the last one.
Array without_leading_terms(const Array& polynomial, const Array& is_dropped) {
    const std::vector<bool> marks = is_dropped.to_vector<bool>();
    return polynomial[Slice{std::find(marks.begin(), marks.end() - 1, false) - marks.begin()}];
}

Array without_leading_zeros(const Array& polynomial) {
    const Array coefficients = as_coefficient_vector(polynomial);
    if (coefficients.size() == 0) return zeros(polynomial.placement(), 1, polynomial.dtype());
    return without_leading_terms(coefficients, logical_not(coefficients));
}

void require_calculus_order(std::int64_t order) {
    if (order < 0)
        refuse(ErrorKind::value, "a derivative or an integral cannot have the order ", order);
}

}  // namespace

Array vander(const ArrayArg& values, const VanderOptions& options) {
    if (values.ndim() != 1) {
        refuse(ErrorKind::value, "vander() needs a vector, but got the shape ",
               values.shape().to_string());
    }
    const std::int64_t columns = options.columns.value_or(values.size());
    const DType dtype = device_state_of(values.placement())
                            .demote_if_unsupported(promote(values.dtype(), DType::int64));
    Array matrix(values.placement(), {values.size(), columns}, dtype);
    if (matrix.size() == 0) return matrix;

    const Array powers = options.increasing ? matrix : fliplr(matrix);
    powers[{Slice{}, 0}].assign(1);
    if (columns <= max_fused_powers) {
        const Array base = cast_if_needed(values, dtype);
        Array power = base;
        for (std::int64_t i = 1; i < columns; ++i, power = power * base)
            powers[{Slice{}, i}].assign(power);
        return matrix;
    }
    const Array factors = expand_dims(values, 1).broadcast_to({values.size(), columns - 1});
    powers[{Slice{}, Slice{1}}].assign(cumprod(factors, 1, dtype));
    return matrix;
}

Array polyval(const ArrayArg& polynomial, const Array& points) {
    const std::int64_t count = coefficient_count(polynomial);
    Array values = zeros_like(points);
    for (std::int64_t i = 0; i < count; ++i) values = values * points + polynomial[i];
    return values;
}

Array polyadd(const ArrayArg& left, const Array& right) {
    return aligned_with(left, right) + aligned_with(right, left);
}

Array polysub(const ArrayArg& left, const Array& right) {
    return aligned_with(left, right) - aligned_with(right, left);
}

Array polymul(const ArrayArg& left, const Array& right) {
    return convolve(without_leading_zeros(left), without_leading_zeros(right));
}

PolynomialDivision polydiv(const ArrayArg& dividend, const Array& divisor) {
    if (dividend.size() == 0 || divisor.size() == 0)
        refuse(ErrorKind::index, "polydiv() needs polynomials with at least one coefficient");
    // Adding a weak zero leaves an inexact type as it is, and makes any other float64.
    const Array numerator = as_coefficient_vector(dividend) + 0.0;
    const Array denominator = as_coefficient_vector(divisor) + 0.0;
    const Array remainder = numerator.astype(promote(numerator.dtype(), denominator.dtype()));
    const std::int64_t steps = numerator.size() - denominator.size() + 1;
    const Array quotient =
        zeros(dividend.placement(), std::max<std::int64_t>(steps, 1), remainder.dtype());

    const Array scale = 1.0 / denominator[0];
    for (std::int64_t i = 0; i < steps; ++i) {
        quotient[i].assign(scale * remainder[i]);
        remainder[Slice{i, i + denominator.size()}] -= quotient[i] * denominator;
    }
    return {quotient, without_leading_terms(remainder, abs(remainder) <= negligible_coefficient)};
}

Array polyder(const ArrayArg& polynomial, std::int64_t order) {
    require_calculus_order(order);
    const std::int64_t count = coefficient_count(polynomial);
    Array derivative = polynomial;
    // Once no coefficient is left, another step changes nothing.
    for (std::int64_t i = 1; i <= std::min(order, count + 1); ++i)
        derivative =
            derivative[Slice{0, -1}] * falling_exponents(polynomial.placement(), count - i);
    return derivative;
}

Array polyint(const ArrayArg& polynomial, std::int64_t order,
              const std::optional<Array>& constants) {
    require_calculus_order(order);
    const Placement& placement = polynomial.placement();
    const Array terms =
        constants ? as_coefficient_vector(*constants) : zeros(placement, 1, DType::int64);
    if (terms.size() != 1 && terms.size() < order) {
        refuse(ErrorKind::value, "an integral of the order ", order,
               " needs that many constants, or one for all, but got ", terms.size());
    }
    Array integral = polynomial;
    for (std::int64_t i = 0; i < order; ++i) {
        const Array divided = integral / falling_exponents(placement, coefficient_count(integral));
        integral = concatenate({divided, atleast_1d(terms[terms.size() == 1 ? 0 : i])});
    }
    return integral;
}

}  // namespace anycl
