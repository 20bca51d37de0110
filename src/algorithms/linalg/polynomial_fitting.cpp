#include <algorithm>
#include <ranges>

#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/polynomial_fitting.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/factorise/subtract_product.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

void require_samples(const Array& x, const Array& y, const std::optional<Array>& weights) {
    if (x.ndim() != 1 || x.size() == 0) {
        refuse(ErrorKind::type, "polyfit needs x to be a vector with elements, but got the shape ",
               x.shape().to_string());
    }
    if ((y.ndim() != 1 && y.ndim() != 2) || y.shape()[0] != x.size()) {
        refuse(ErrorKind::type, "polyfit needs y to be a vector or matrix of ", x.size(),
               " rows, but got the shape ", y.shape().to_string());
    }
    if (weights && weights->shape() != x.shape()) {
        refuse(ErrorKind::type, "polyfit needs a vector of ", x.size(),
               " weights, but got the shape ", weights->shape().to_string());
    }
}

/// Returns the matrix whose columns are the powers of x, from `degree` down to 0. Like NumPy's, it
/// is in double precision. Its columns are dense.
Array falling_powers(const Array& x, std::int64_t degree) {
    const DType dtype =
        device_state_of(x.placement()).demote_if_unsupported(promote(x.dtype(), DType::float64));
    const Array powers(x.placement(), {degree + 1, x.size()}, dtype);
    powers.slice(degree).assign(1);
    for (std::int64_t row = degree; row > 0; --row)
        powers.slice(row - 1).assign(powers.slice(row) * x);
    return powers.transpose();
}

Array scaled_by_residuals(const Array& covariance, const Array& residuals, const Array& y) {
    const std::int64_t freedom = y.shape()[0] - rows_of(covariance);
    if (freedom <= 0)
        refuse(ErrorKind::value, "a scaled covariance needs more samples than coefficients");
    if (residuals.size() == 0)
        refuse(ErrorKind::value, "a scaled covariance needs a fit of full rank");
    return (y.ndim() == 1 ? covariance : expand_dims(covariance, -1)) * (residuals / freedom);
}

/// The first and the last coefficient must not be zero.
Array companion_of(const Array& coefficients) {
    const Array first_row = -coefficients.slice(Slice{1}) / coefficients.slice(0);
    Array companion = eye(first_row.placement(), first_row.size(), first_row.dtype(), -1);
    companion.slice(0).assign(first_row);
    return companion;
}

}  // namespace

PolynomialFit polyfit(const ArrayArg& x, const Array& y, std::int64_t degree,
                      const PolyfitOptions& options) {
    if (degree < 0) refuse(ErrorKind::value, "a polynomial cannot have the degree ", degree);
    require_samples(x, y, options.weights);
    // Each row of a transpose runs over the samples, and so takes a vector of weights.
    const auto weighted = [&](const Array& rows) {
        return options.weights ? (rows.transpose() * *options.weights).transpose() : rows;
    };
    const Array powers = weighted(falling_powers(x, degree));
    // Columns of equal length give the matrix a much better condition.
    const Array lengths = linalg::vector_norm(powers, 2, 0);
    const Array matrix = powers / lengths;

    PolynomialFit result;
    result.rcond =
        options.rcond.value_or(static_cast<double>(x.size()) *
                               epsilon_of(x.dtype().is_inexact() ? x.dtype() : matrix.dtype()));
    const Array sides = cast_if_needed(y, y.dtype() == DType::float16 ? DType::float32 : y.dtype());
    result.fit = linalg::lstsq(matrix, weighted(sides), result.rcond);
    result.fit.solution = (result.fit.solution.transpose() / lengths).transpose();
    if (options.covariance == PolyfitOptions::Covariance::none) return result;

    result.covariance = linalg::inv(exact_product(matrix.transpose(), matrix)) /
                        (expand_dims(lengths, 1) * lengths);
    if (options.covariance == PolyfitOptions::Covariance::scaled)
        result.covariance = scaled_by_residuals(result.covariance, result.fit.residuals, y);
    return result;
}

Array roots(const ArrayArg& coefficients) {
    const Array given = atleast_1d(coefficients);
    if (given.ndim() != 1) {
        refuse(ErrorKind::value, "roots needs a vector of coefficients, but got the shape ",
               given.shape().to_string());
    }
    const std::vector<bool> is_used = given.to_vector<bool>();
    const std::int64_t first = std::ranges::find(is_used, true) - is_used.begin();
    // Each zero at the end is a root at zero.
    const auto backwards = std::views::reverse(is_used);
    const std::int64_t zero_roots =
        first == given.size() ? 0 : std::ranges::find(backwards, true) - backwards.begin();
    const Array trimmed = given.slice(Slice{first, given.size() - zero_roots});
    if (trimmed.size() < 2) {
        return zeros(given.placement(), zero_roots,
                     device_state_of(given.placement()).demote_if_unsupported(DType::float64));
    }
    const Array others =
        linalg::eigvals(companion_of(cast_if_needed(trimmed, factoring_type(trimmed))));
    return zero_roots == 0 ? others : pad(others, {{0, zero_roots}});
}

Array poly(const ArrayArg& roots_or_matrix) {
    const Array given = atleast_1d(roots_or_matrix);
    const bool is_matrix =
        given.ndim() == 2 && given.size() > 0 && rows_of(given) == columns_of(given);
    if (given.ndim() != 1 && !is_matrix) {
        refuse(ErrorKind::value, "poly needs a vector of roots or a square matrix with elements, ",
               "but got the shape ", given.shape().to_string());
    }
    const Placement& placement = given.placement();
    const Array values = is_matrix ? linalg::eigvals(given) : given;
    const bool keeps_type =
        values.size() > 0 && values.dtype().is_inexact() && values.dtype() != DType::float16;
    const DType dtype = keeps_type
                            ? values.dtype()
                            : device_state_of(placement).demote_if_unsupported(DType::float64);
    if (values.size() == 0) return ones(placement, {}, dtype);

    Array coefficients = eye(placement, {1, values.size() + 1}, dtype).slice(0);
    for (std::int64_t i = 0; i < values.size(); ++i)
        coefficients.slice(Slice{1}) -= coefficients.slice(Slice{0, -1}) * values.slice(i);
    const bool has_conjugate_pairs =
        dtype.kind() == Kind::complex && is_true(all(sort(values) == sort(conjugate(values))));
    return has_conjugate_pairs ? coefficients.real().copy() : coefficients;
}

}  // namespace anycl
