// Finite differences. The functions here work along the last axis, on deferred expressions.
#include <anycl/array/calculus.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/creation_like.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "array/axes.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Holds the derivative at the first sample, between the ends, and at the last sample.
struct Derivative {
    Array first;
    Array inner;
    Array last;
};

/// Holds three neighbouring samples, or three views that hold all such neighbours.
struct Neighbours {
    Array before;
    Array middle;
    Array after;

    Array weighted(const Operand& first, const Operand& second, const Operand& third) const {
        return before * first + middle * second + after * third;
    }
};

Array along_last(const Array& array, const Index& index) {
    return array.slice({Ellipsis{}, index});
}

Neighbours neighbours_from(const Array& samples, std::int64_t start) {
    return {along_last(samples, start), along_last(samples, start + 1),
            along_last(samples, start + 2)};
}

Neighbours all_neighbours(const Array& samples) {
    return {along_last(samples, Slice{0, -2}), along_last(samples, Slice{1, -1}),
            along_last(samples, Slice{2})};
}

/// Returns the slope from the sample at `start` to the next.
Array slope_from(const Array& samples, std::int64_t start, const Operand& step) {
    return (along_last(samples, start + 1) - along_last(samples, start)) / step;
}

/// The step is a double, which stays weak, or a 0-d array.
template <typename Step>
Derivative at_even_steps(const Array& samples, const Step& step, int edge_order) {
    const Neighbours all = all_neighbours(samples);
    const Array inner = (all.after - all.before) / (2.0 * step);
    if (edge_order == 1)
        return {slope_from(samples, 0, step), inner, slope_from(samples, -2, step)};
    return {neighbours_from(samples, 0).weighted(-1.5 / step, 2.0 / step, -0.5 / step), inner,
            neighbours_from(samples, -3).weighted(0.5 / step, -2.0 / step, 1.5 / step)};
}

// These return the slope of the parabola through three samples, which are `h` and then `k` apart.

Array slope_at_first(const Neighbours& samples, const Array& h, const Array& k) {
    return samples.weighted(-(2 * h + k) / (h * (h + k)), (h + k) / (h * k), -h / (k * (h + k)));
}

Array slope_at_middle(const Neighbours& samples, const Array& h, const Array& k) {
    return samples.weighted(-k / (h * (h + k)), (k - h) / (h * k), h / (k * (h + k)));
}

Array slope_at_last(const Neighbours& samples, const Array& h, const Array& k) {
    return samples.weighted(k / (h * (h + k)), -(h + k) / (h * k), (2 * k + h) / (k * (h + k)));
}

Derivative at_uneven_steps(const Array& samples, const Array& steps, int edge_order) {
    const Array inner =
        slope_at_middle(all_neighbours(samples), steps.slice(Slice{0, -1}), steps.slice(Slice{1}));
    if (edge_order == 1)
        return {slope_from(samples, 0, steps.slice(0)), inner,
                slope_from(samples, -2, steps.slice(-1))};
    return {slope_at_first(neighbours_from(samples, 0), steps.slice(0), steps.slice(1)), inner,
            slope_at_last(neighbours_from(samples, -3), steps.slice(-2), steps.slice(-1))};
}

Array as_inexact(const Array& array) {
    if (!array.dtype().is_integer()) return array;
    return array.astype(device_state_of(array.placement()).demote_if_unsupported(DType::float64));
}

Derivative at_coordinates(const Array& samples, const Array& coordinates, int edge_order) {
    if (coordinates.shape() != Shape(samples.shape().back())) {
        refuse(ErrorKind::value, "an axis of length ", samples.shape().back(),
               " needs one distance or as many coordinates, but got the shape ",
               coordinates.shape().to_string());
    }
    // Even steps have a formula that rounds better, and that ignores a NaN in the middle sample.
    // The device chooses between the two, as the host would have to wait.
    const Array steps = diff(as_inexact(coordinates));
    const Array are_even = all(steps == steps.slice(0));
    const Derivative even = at_even_steps(samples, steps.slice(0), edge_order);
    const Derivative uneven = at_uneven_steps(samples, steps, edge_order);
    return {where(are_even, even.first, uneven.first), where(are_even, even.inner, uneven.inner),
            where(are_even, even.last, uneven.last)};
}

Derivative derivative_of(const Array& samples, const Operand& spacing, int edge_order) {
    if (samples.shape().back() <= edge_order) {
        refuse(ErrorKind::value, "a gradient with the edge order ", edge_order, " needs ",
               edge_order + 1, " samples along each axis, but got ", samples.shape().back());
    }
    if (const Array* given = spacing.array()) {
        return given->ndim() == 0 ? at_even_steps(samples, *given, edge_order)
                                  : at_coordinates(samples, *given, edge_order);
    }
    if (spacing.is_weak() && spacing.dtype().kind() != Kind::complex)
        return at_even_steps(samples, spacing.scalar().as<double>(), edge_order);
    const Placement& placement = samples.placement();
    const DType dtype = device_state_of(placement).demote_if_unsupported(spacing.dtype());
    return at_even_steps(samples, full(placement, {}, spacing.scalar(), dtype), edge_order);
}

Array gradient_along(const Array& samples, std::int64_t axis, const Operand& spacing,
                     int edge_order) {
    const auto [first, inner, last] =
        derivative_of(moveaxis(samples, axis, -1), spacing, edge_order);
    Array result = empty_like(samples);
    const Array rows = moveaxis(result, axis, -1);
    along_last(rows, Slice{1, -1}).assign(inner);
    along_last(rows, 0).assign(first);
    along_last(rows, -1).assign(last);
    return result;
}

}  // namespace

std::vector<Array> gradient(const ArrayArg& samples, const GradientOptions& options) {
    const auto& [spacing, given_axes, edge_order] = options;
    const Axes axes =
        given_axes ? normalized_axes(*given_axes, samples.ndim()) : every_axis(samples.ndim());
    const bool is_one_distance =
        spacing.size() == 1 && (!spacing[0].array() || spacing[0].array()->ndim() == 0);
    if (!is_one_distance && spacing.size() != axes.size()) {
        refuse(ErrorKind::type, "a gradient needs one distance, or a spacing for each of its ",
               axes.size(), " axes, but got ", spacing.size());
    }
    if (edge_order != 1 && edge_order != 2)
        refuse(ErrorKind::value, "the edge order must be 1 or 2, but is ", edge_order);

    const Array inexact = as_inexact(samples);
    std::vector<Array> derivatives;
    for (std::size_t i = 0; i < axes.size(); ++i)
        derivatives.push_back(
            gradient_along(inexact, axes[i], spacing[i % spacing.size()], edge_order));
    return derivatives;
}

}  // namespace anycl
