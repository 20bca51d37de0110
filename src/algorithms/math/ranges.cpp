#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/ranges.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "array/device/submit.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns both ends in one shape, and in the floating-point type of the result.
std::vector<Array> inexact_ends(const Array& start, const Array& stop) {
    DType dtype = promote(start.dtype(), stop.dtype());
    if (!dtype.is_inexact()) dtype = DType::float64;
    dtype = engine::device_state_of(start.placement()).demote_if_unsupported(dtype);
    return broadcast_arrays({start.astype(dtype), stop.astype(dtype)});
}

/// Returns 0, 1, 2 and so on along a new first axis of `ends`.
Array steps_along_first_axis(const Array& ends, std::int64_t count) {
    if (count < 0)
        throw ArrayError(ArrayError::Kind::value, "the number of samples cannot be negative");
    Shape shape = count;
    for (std::size_t axis = 0; axis < ends.ndim(); ++axis) shape.push_back(1);
    return arange(ends.placement(), 0, count).reshape(shape);
}

/// Runs along the first axis. The last number is exactly `stop`, which a sum of steps would miss.
Array evenly_spaced(const Array& start, const Array& stop, const SpacingOptions& options) {
    const Array steps = steps_along_first_axis(start, options.count);
    const std::int64_t intervals = options.count - (options.with_stop ? 1 : 0);
    const Array length = stop - start;
    const Array counted = steps.astype(start.dtype().part());
    if (intervals <= 0) return counted * length + start;
    const Array step = length / intervals;
    // A step that underflows would leave every number at the start.
    const Array values = where(step == 0, counted / intervals * length, counted * step) + start;
    return options.with_stop ? Array(where(steps == intervals, stop, values)) : values;
}

}  // namespace

Array linspace(const ArrayArg& start, const Array& stop, const SpacingOptions& options) {
    const std::vector<Array> ends = inexact_ends(start, stop);
    return moveaxis(evenly_spaced(ends[0], ends[1], options), 0, options.axis);
}

Array logspace(const ArrayArg& start, const Array& stop, const Array& base,
               const SpacingOptions& options) {
    const std::vector<Array> all = broadcast_arrays({start, stop, base});
    const std::vector<Array> ends = inexact_ends(all[0], all[1]);
    return moveaxis(power(all[2], evenly_spaced(ends[0], ends[1], options)), 0, options.axis);
}

Array geomspace(const ArrayArg& start, const Array& stop, const SpacingOptions& options) {
    const std::vector<Array> ends = inexact_ends(start, stop);
    const Array& first = ends[0];
    const Array& last = ends[1];
    if (any((first == 0) | (last == 0)).item().as<bool>())
        throw ArrayError(ArrayError::Kind::value, "a geometric sequence cannot include zero");
    // Turning the start onto the positive axis keeps the logarithms of negative ends real.
    const Array direction = sign(first);
    const Array exponents =
        evenly_spaced(log10(first / direction), log10(last / direction), options);
    const Array steps = steps_along_first_axis(first, options.count);
    Array values = power(10, exponents) * direction;
    if (options.with_stop) values = where(steps == options.count - 1, last, values);
    return moveaxis(where(steps == 0, first, values), 0, options.axis);
}

}  // namespace anycl
