// quantile() and its kin: the checks of their arguments, their types, and the interpolation.
#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/statistics.hpp>

#include "algorithms/sort/binning.hpp"
#include "algorithms/statistics/order_statistics.hpp"
#include "algorithms/statistics/quantile_brackets.hpp"
#include "algorithms/statistics/weighted_quantiles.hpp"
#include "array/axes.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// `whole` is the value that stands for all the elements.
void check_probabilities(const Probabilities& q, int whole) {
    if (q.dtype.kind() > Kind::real)
        refuse(ErrorKind::type, "`q` must hold real numbers, but holds ", q.dtype.name());
    if (q.shape.size() > 2 || q.shape.product() != std::ssize(q.values)) {
        refuse(ErrorKind::value, "`q` must be a number, a vector or a matrix, but has the shape ",
               q.shape.to_string());
    }
    if (!std::ranges::all_of(q.values, [&](double value) { return value >= 0 && value <= whole; }))
        refuse(ErrorKind::value, "`q` must be in the range [0, ", whole, "]");
}

Probabilities from_percentages(Probabilities q) {
    check_probabilities(q, 100);
    q.dtype = mean_type(q.dtype);
    for (double& value : q.values) value = Scalar::typed(value / 100).to(q.dtype).as<double>();
    return q;
}

/// Returns the probabilities as a vector, in the type in which positions are computed from them.
Array probabilities_on(const Placement& placement, const Probabilities& q) {
    const DType dtype = compute_type(mean_type(q.dtype));
    return vector_of(placement, q.values, device_state_of(placement).demote_if_unsupported(dtype));
}

/// Returns weights that are given for the reduced axes as a weight for each element.
Array quantile_weights_for(const Array& array, const QuantileOptions& options, const Axes& axes) {
    const Array& weights = *options.weights;
    if (options.method != QuantileMethod::inverted_cdf)
        refuse(ErrorKind::value, "only the method inverted_cdf takes weights");
    require_real(weights, "the weights");
    if (weights.shape() == array.shape()) return weights;
    if (!options.axes)
        refuse(ErrorKind::type, "weights of another shape than the array's need an `axis`");
    if (weights.shape() != lengths_of(array, axes)) {
        refuse(ErrorKind::value, "weights of the shape ", weights.shape().to_string(),
               " do not fit the axes ", axes.to_string(), " of ", array.shape().to_string());
    }
    Strides strides = Strides::filled(array.ndim(), 0);
    for (std::size_t i = 0; i < axes.size(); ++i) strides[axes[i]] = weights.strides()[i];
    return weights.as_strided(array.shape(), strides);
}

DType interpolated_type(const Array& rows, const Probabilities& q) {
    if (rows.dtype() == DType::boolean) {
        refuse(ErrorKind::type, "booleans cannot be interpolated; convert them with astype(), or ",
               "use a method such as `nearest`");
    }
    const DType dtype =
        q.is_weak ? mean_type(rows.dtype()) : promote(rows.dtype(), mean_type(q.dtype));
    return device_state_of(rows.placement()).demote_if_unsupported(dtype);
}

Bracket<Array> brackets_in_rows(const Array& rows, const Probabilities& q, QuantileMethod method,
                                bool omits_nans, DType weight_type) {
    const Placement& placement = rows.placement();
    const std::int64_t length = rows.shape()[1];
    const bool is_double = mean_type(q.dtype) == DType::float64;
    if (is_double && !omits_nans)
        return quantile_brackets(method, {length}, q.values, placement, weight_type);
    const Array counts =
        omits_nans ? count_numbers(rows) : full(placement, 1, length, DType::int64);
    // In single precision, a position could round to another element's.
    if (is_double && !device_state_of(placement).traits.has_float64) {
        return quantile_brackets(method, counts.to_vector<std::int64_t>(), q.values, placement,
                                 weight_type);
    }
    return quantile_brackets(method, counts, probabilities_on(placement, q), weight_type);
}

/// Returns a matrix with a row for each of `rows`, and a column for each of `q`.
Array unweighted_quantiles(const Array& rows, const Probabilities& q, QuantileMethod method,
                           NanPolicy nans) {
    // A whole `q` is 0 or 1, for which the linear method gives an extreme in its own type.
    const bool is_picked =
        picks_an_element(method) || (method == QuantileMethod::linear && !q.dtype.is_inexact());
    const DType dtype = is_picked ? rows.dtype() : interpolated_type(rows, q);
    const bool omits_nans = rows.dtype().is_inexact() && nans == NanPolicy::omit;
    const bool propagates_nans = rows.dtype().is_inexact() && nans == NanPolicy::propagate;
    const Bracket<Array> brackets = brackets_in_rows(rows, q, method, omits_nans, dtype);

    std::vector<Array> ranks{brackets.nearer};
    if (!is_picked) ranks.push_back(brackets.farther);
    // A row that has a NaN ends in one.
    if (propagates_nans)
        ranks.push_back(full(rows.placement(), 1, rows.shape()[1] - 1, DType::int64));
    const Array found = order_statistics(rows, concatenate(ranks, -1));

    const auto columns = [&](std::int64_t first, std::int64_t count) {
        return found.slice({Slice{}, Slice{first, first + count}});
    };
    const std::int64_t count = std::ssize(q.values);
    Array result = columns(0, count);
    if (!is_picked) {
        // The difference of integers could wrap.
        const DType working = rows.dtype().is_inexact() ? rows.dtype() : dtype;
        const Array nearer = cast_if_needed(result, working);
        const Array farther = cast_if_needed(columns(count, count), working);
        result = nearer + (farther - nearer) * brackets.weight;
    }
    if (!propagates_nans) return result;
    const Array last = columns(found.shape()[1] - 1, 1);
    return where(isnan(last), last, result);
}

Array quantiles_of(const Array& array, const Probabilities& q, const QuantileOptions& options,
                   NanPolicy nans) {
    require_real(array, "the elements of a quantile");
    check_probabilities(q, 1);
    const ReducedRows reduced(array.shape(), options.axes, options.keep_dims);
    const Array weights =
        options.weights ? quantile_weights_for(array, options, reduced.axes()) : Array();
    if (array.size() == 0 && nans == NanPolicy::omit)
        return nanmean(array, {options.axes, options.keep_dims});

    const Array rows = reduced.of(array);
    if (rows.shape()[1] == 0) refuse(ErrorKind::index, "an empty axis has no quantiles");
    const Array quantiles = options.weights
                                ? weighted_quantiles(rows, reduced.of(weights),
                                                     probabilities_on(rows.placement(), q), nans)
                                : unweighted_quantiles(rows, q, options.method, nans);
    return quantiles.transpose().contiguous().reshape(joined_dims(q.shape, reduced.result_shape()));
}

}  // namespace

Probabilities::Probabilities(const Array& array)
    : shape(array.shape()), dtype(array.dtype()), is_weak(false) {
    require_real(array, "the probabilities");
    if (dtype == DType::float64) {
        values = array.to_vector<double>();
    } else {
        // A float32 holds every valid value of the other types, and each device has it.
        const std::vector<float> narrow = array.to_vector<float>();
        values.assign(narrow.begin(), narrow.end());
    }
}

Array quantile(const ArrayArg& array, const Probabilities& q, const QuantileOptions& options) {
    return quantiles_of(array, q, options, NanPolicy::propagate);
}

Array nanquantile(const ArrayArg& array, const Probabilities& q, const QuantileOptions& options) {
    return quantiles_of(array, q, options, NanPolicy::omit);
}

Array percentile(const ArrayArg& array, const Probabilities& q, const QuantileOptions& options) {
    return quantile(array, from_percentages(q), options);
}

Array nanpercentile(const ArrayArg& array, const Probabilities& q, const QuantileOptions& options) {
    return nanquantile(array, from_percentages(q), options);
}

}  // namespace anycl
