// Quantiles of weighted elements, by the inverse of their distribution function.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Says what a NaN among the elements does to a quantile.
enum class NanPolicy { propagate, omit };

/// Returns, for each row of a matrix and each of the vector `q`, the least element up to which the
/// weights add up to that fraction of their sum. It waits for the device to check the weights.
Array weighted_quantiles(const Array& rows, const Array& weights, const Array& q, NanPolicy nans);

}  // namespace anycl::engine
