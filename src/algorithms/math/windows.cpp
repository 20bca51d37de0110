#include <numbers>

#include <anycl/array/creation.hpp>
#include <anycl/array/special.hpp>
#include <anycl/array/windows.hpp>

#include "array/device/state.hpp"

namespace anycl {
namespace {

/// Returns the points' positions, from -1 to 1. If `points` is not whole, their count is rounded to
/// the nearest, or with `rounds_up` up, as NumPy does for Kaiser's window.
Array window_positions(const Placement& placement, double points, bool rounds_up = false) {
    const DType dtype = engine::device_state_of(placement).demote_if_unsupported(DType::float64);
    if (points < 1) return {placement, 0, dtype};
    if (points == 1) return zeros(placement, 1, dtype);
    return arange(placement, 1 - points, rounds_up ? points + 1 : points, 2, dtype) / (points - 1);
}

}  // namespace

Array bartlett(const Placement& placement, double points) {
    return 1 - abs(window_positions(placement, points));
}

Array hanning(const Placement& placement, double points) {
    return 0.5 + 0.5 * cos(std::numbers::pi * window_positions(placement, points));
}

Array hamming(const Placement& placement, double points) {
    return 0.54 + 0.46 * cos(std::numbers::pi * window_positions(placement, points));
}

Array blackman(const Placement& placement, double points) {
    const Array angles = std::numbers::pi * window_positions(placement, points);
    // In this order, the terms add up to exactly 1 in the middle.
    return 0.5 * cos(angles) + (0.42 + 0.08 * cos(2 * angles));
}

Array kaiser(const Placement& placement, double points, double beta) {
    const Array positions = window_positions(placement, points, true);
    const Array peak = full(placement, {}, std::abs(beta), positions.dtype());
    const Array arguments = peak * sqrt(1 - square(positions));
    // The scaled function cannot overflow, however large beta is.
    return special::i0e(arguments) / special::i0e(peak) * exp(arguments - peak);
}

}  // namespace anycl
