// Each formula is written once, for a double on the host and for an Array on the device. A last bit
// can decide which element is picked, so the formulas round where NumPy's do.
#include "algorithms/statistics/quantile_brackets.hpp"

#include <algorithm>
#include <cmath>

#include <anycl/array/operations.hpp>

#include "algorithms/statistics/order_statistics.hpp"
#include "array/errors.hpp"

namespace anycl::engine {
namespace {

/// Returns the quantile's position among `count` sorted elements, from 0. It may lie outside them.
template <typename Number>
Number quantile_position(QuantileMethod method, const Number& count, const Number& q) {
    using std::ceil, std::floor, std::rint;
    // The k-th element, counted from 1, is the quantile (k - alpha) / (count + 1 - alpha - beta).
    const auto plotting_position = [&](double alpha, double beta) -> Number {
        return count * q + (alpha + q * (1 - alpha - beta)) - 1;
    };
    const auto spanning = [&]() -> Number { return (count - 1) * q; };
    using enum QuantileMethod;
    switch (method) {
        case inverted_cdf: return ceil(count * q) - 1;
        case closest_observation: return rint(count * q) - 1;
        case averaged_inverted_cdf:
        case interpolated_inverted_cdf: return plotting_position(0, 1);
        case hazen: return plotting_position(0.5, 0.5);
        case weibull: return plotting_position(0, 0);
        case median_unbiased: return plotting_position(1.0 / 3, 1.0 / 3);
        case normal_unbiased: return plotting_position(3.0 / 8, 3.0 / 8);
        case linear: return spanning();
        case lower: return floor(spanning());
        case higher: return ceil(spanning());
        case midpoint: return (floor(spanning()) + ceil(spanning())) / 2;
        case nearest: return rint(spanning());
    }
    refuse(ErrorKind::value, "there is no such method for a quantile");
}

template <typename Number>
Bracket<Number> bracket_of(QuantileMethod method, const Number& count, const Number& q) {
    using std::ceil, std::floor, std::fmin;
    const Number position = quantile_position(method, count, q);
    const Number below = floor(position);
    Number fraction = position - below;
    // This method takes the element above, but at a step of the distribution the mean of the two.
    if (method == QuantileMethod::averaged_inverted_cdf) fraction = (1 + ceil(fraction)) / 2;
    return {below + (fraction >= 0.5), below + (fraction < 0.5), fmin(fraction, 1 - fraction)};
}

}  // namespace

bool picks_an_element(QuantileMethod method) {
    using enum QuantileMethod;
    return method == inverted_cdf || method == closest_observation || method == lower ||
           method == higher || method == nearest;
}

Bracket<Array> quantile_brackets(QuantileMethod method, const std::vector<std::int64_t>& counts,
                                 const std::vector<double>& q, const Placement& placement,
                                 DType weight_type) {
    Bracket<std::vector<double>> all;
    for (const std::int64_t count : counts) {
        const auto length = static_cast<double>(count);
        const double last = std::max(length - 1, 0.0);
        for (const double probability : q) {
            const auto [nearer, farther, weight] = bracket_of(method, length, probability);
            all.nearer.push_back(std::clamp(nearer, 0.0, last));
            all.farther.push_back(std::clamp(farther, 0.0, last));
            all.weight.push_back(weight);
        }
    }
    const Shape shape =
        counts.size() == 1 ? Shape{std::ssize(q)} : Shape{std::ssize(counts), std::ssize(q)};
    return {vector_of(placement, all.nearer, DType::int64).reshape(shape),
            vector_of(placement, all.farther, DType::int64).reshape(shape),
            vector_of(placement, all.weight, weight_type).reshape(shape)};
}

Bracket<Array> quantile_brackets(QuantileMethod method, const Array& counts, const Array& q,
                                 DType weight_type) {
    const auto in_range = [&](const Array& rank) -> Array {
        return maximum(minimum(rank.astype(DType::int64), counts - 1), 0);
    };
    const auto [nearer, farther, weight] = bracket_of(method, counts.astype(q.dtype()), q);
    return {in_range(nearer), in_range(farther), weight.astype(weight_type)};
}

}  // namespace anycl::engine
