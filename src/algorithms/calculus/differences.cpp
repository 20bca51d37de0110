// trapezoid(), ediff1d() and unwrap(), which are expressions of neighbouring elements.
#include <anycl/array/calculus.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/scans.hpp>

#include "array/axes.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the distances between the coordinates, in a shape that broadcasts with the samples.
Array interval_widths(const Array& x, const Array& samples, std::int64_t axis) {
    if (x.ndim() != 1) return diff(x, 1, axis);
    Shape shape = Shape::filled(samples.ndim(), 1);
    shape[checked_axis(axis, samples.ndim())] = std::max<std::int64_t>(x.size() - 1, 0);
    return diff(x).reshape(shape);
}

/// Returns what must be added to each jump to bring it within half a period of zero. The period is
/// an int64 or a double, and stays weak.
template <typename Number>
Array corrections_of(const Array& jumps, Number period, Number half) {
    const Number lowest = -half;
    const Array wrapped = (jumps - lowest) % period + lowest;
    // Half a period is as far up as down, so such a jump keeps its direction.
    if (2 * half != period) return wrapped - jumps;
    return where((wrapped == lowest) & (jumps > 0), half, wrapped) - jumps;
}

}  // namespace

Array trapezoid(const ArrayArg& samples, const TrapezoidOptions& options) {
    const std::size_t axis = checked_axis(options.axis, samples.ndim());
    const Array widths = options.x ? interval_widths(*options.x, samples, options.axis) : Array();
    const Array sides =
        slice_along(samples, axis, Slice{1}) + slice_along(samples, axis, Slice{0, -1});
    return sum(sides * (options.x ? Operand(widths) : options.dx) / 2.0, {.axes = options.axis});
}

Array ediff1d(const ArrayArg& array, const std::optional<Array>& at_end,
              const std::optional<Array>& at_begin) {
    const auto converted_end = [&](const Array& end) {
        if (!can_store(end.dtype(), array.dtype())) {
            refuse(ErrorKind::type, "cannot put ", end.dtype().name(),
                   " values around differences of ", array.dtype().name());
        }
        return cast_if_needed(end.ravel(), array.dtype()).with_placement(array.placement());
    };
    const Array flat = array.ravel();
    std::vector<Array> parts{flat.slice(Slice{1}) - flat.slice(Slice{0, -1})};
    if (at_begin) parts.insert(parts.begin(), converted_end(*at_begin));
    if (at_end) parts.push_back(converted_end(*at_end));
    return parts.size() == 1 ? parts[0] : concatenate(parts);
}

Array unwrap(const ArrayArg& phases, const UnwrapOptions& options) {
    const Scalar& period = options.period;
    const std::array<OperandType, 2> types{phases.dtype(), Operand(period)};
    const DType dtype =
        device_state_of(phases.placement()).demote_if_unsupported(result_type(types));
    if (dtype.kind() > Kind::real)
        refuse(ErrorKind::type, "only real numbers can be unwrapped, but got ", dtype.name());

    const Array jumps = cast_if_needed(diff(phases, 1, options.axis), dtype);
    const auto length = period.as<double>();
    Array corrections = dtype.is_inexact() ? corrections_of(jumps, length, length / 2)
                                           : corrections_of(jumps, period.as<std::int64_t>(),
                                                            period.as<std::int64_t>() >> 1);
    corrections = where(abs(jumps) < options.discontinuity.value_or(length / 2), 0, corrections);

    const std::size_t axis = checked_axis(options.axis, phases.ndim());
    Array result = phases.astype(dtype);
    slice_along(result, axis, Slice{1})
        .assign(slice_along(phases, axis, Slice{1}) + cumsum(corrections, options.axis, dtype));
    return result;
}

}  // namespace anycl
