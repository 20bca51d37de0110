// Covariances and correlations, as one matrix product of the deviations from the means.
#include <algorithm>
#include <cmath>

#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/statistics.hpp>

#include "algorithms/sort/binning.hpp"
#include "algorithms/sort/order.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

DType covariance_type(const Array& variables, const CovarianceOptions& options) {
    const Array& more = options.more_variables ? *options.more_variables : variables;
    for (const Array& each : {variables, more}) {
        require_order(each.dtype());
        if (each.ndim() <= 2) continue;
        refuse(ErrorKind::value, "the variables must be a vector or a matrix, but have the shape ",
               each.shape().to_string());
    }
    if (options.dtype && !options.dtype->is_inexact())
        refuse(ErrorKind::type, "a covariance cannot be computed in ", options.dtype->name());
    if (options.dtype) return *options.dtype;
    return device_state_of(variables.placement())
        .demote_if_unsupported(promote(promote(variables.dtype(), more.dtype()), DType::float64));
}

/// Returns a matrix with a row for each variable, and a column for each observation.
Array variables_in_rows(const Array& variables, const CovarianceOptions& options) {
    const bool are_columns = !options.rows_are_variables;
    Array first = atleast_2d(variables);
    if (are_columns && variables.ndim() == 2) first = first.transpose();
    if (!options.more_variables || first.shape()[0] == 0) return first;
    // NumPy takes a single row here as one variable, also where the columns are the variables.
    Array more = atleast_2d(*options.more_variables);
    if (are_columns && more.shape()[0] != 1) more = more.transpose();
    return concatenate({first, more});
}

Array checked_observation_weights(const Array& weights, std::string_view role, const Array& rows) {
    require_real(weights, role);
    if (weights.shape() != Shape(rows.shape()[1])) {
        refuse(ErrorKind::value, role, " have the shape ", weights.shape().to_string(),
               ", but there are ", rows.shape()[1], " observations");
    }
    if (any(weights < 0).item().as<bool>()) refuse(ErrorKind::value, role, " cannot be negative");
    return cast_if_needed(weights,
                          device_state_of(rows.placement()).demote_if_unsupported(DType::float64));
}

/// Returns the sums of the products of each row of `left` with each conjugated row of `right`.
Array products_of_rows(const Array& left, const Array& right) {
    return matmul(left, engine::conjugate_if_complex(right).transpose());
}

Array unweighted_covariance(const Array& rows, DType dtype, std::int64_t ddof) {
    const Array deviations =
        cast_if_needed(rows, dtype) - mean(cast_if_needed(rows, dtype), {1, true});
    const auto freedom = static_cast<double>(std::max<std::int64_t>(rows.shape()[1] - ddof, 0));
    return products_of_rows(deviations, deviations) * (freedom > 0 ? 1 / freedom : HUGE_VAL);
}

Array weighted_covariance(const Array& rows, const CovarianceOptions& options) {
    std::optional<Array> frequencies = options.frequency_weights;
    std::optional<Array> reliabilities = options.reliability_weights;
    if (frequencies) {
        if (frequencies->dtype().kind() == Kind::real &&
            any(*frequencies != rint(*frequencies)).item().as<bool>())
            refuse(ErrorKind::type, "the frequency weights must be whole numbers");
        frequencies = checked_observation_weights(*frequencies, "the frequency weights", rows);
    }
    if (reliabilities) {
        reliabilities =
            checked_observation_weights(*reliabilities, "the reliability weights", rows);
    }
    Array weights = frequencies ? *frequencies : *reliabilities;
    if (frequencies && reliabilities) weights = weights * *reliabilities;

    const Array total = sum(weights);
    const Array freedom = reliabilities
                              ? total - options.ddof * sum(weights * *reliabilities) / total
                              : total - options.ddof;
    const Array means = average(rows, weights, 1, true).mean;
    const Array deviations = cast_if_needed(rows - means, rows.dtype());
    return products_of_rows(deviations, deviations * weights) * (1 / maximum(freedom, 0));
}

}  // namespace

Array cov(const ArrayArg& variables, const CovarianceOptions& options) {
    const DType dtype = covariance_type(variables, options);
    const Array rows = variables_in_rows(variables, options);
    if (rows.shape()[0] == 0) return {variables.placement(), {0, 0}, dtype};
    return squeeze(options.frequency_weights || options.reliability_weights
                       ? weighted_covariance(cast_if_needed(rows, dtype), options)
                       : unweighted_covariance(rows, dtype, options.ddof));
}

Array corrcoef(const ArrayArg& variables, const CovarianceOptions& options) {
    const Array covariances = cov(variables, options);
    if (covariances.ndim() == 0) return divide(covariances, covariances);
    const Array deviations = sqrt(diagonal(covariances).real());
    Array correlations = covariances / expand_dims(deviations, 1) / deviations;
    // Rounding can take a coefficient beyond 1.
    const auto limit = [](const Array& part) { part.assign(clip(part, -1, 1)); };
    limit(correlations.real());
    if (correlations.dtype().kind() == Kind::complex) limit(correlations.imag());
    return correlations;
}

}  // namespace anycl
