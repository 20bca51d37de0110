// Derivatives, integrals and interpolation of sampled functions. None waits for the device.
#pragma once

#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Holds the arguments of gradient(), as in `gradient(u, {.spacing = {dy, dx}})`.
struct GradientOptions {
    /// Each axis has a distance between its samples, or a vector of their coordinates. A single
    /// distance serves all axes.
    std::vector<Operand> spacing = {1.0};
    /// The default is all axes.
    std::optional<Axes> axes = {};
    /// The one-sided differences at the two ends are accurate to this order, which is 1 or 2.
    int edge_order = 1;
};
/// Returns the derivative along each axis, by central differences of the second order. Those of
/// integers are float64.
std::vector<Array> gradient(const ArrayArg& samples, const GradientOptions& options = {});

/// Holds the arguments of trapezoid(), as in `trapezoid(y, {.dx = 0.1})`.
struct TrapezoidOptions {
    /// These are the samples' coordinates: a vector, or an array that broadcasts with the samples.
    std::optional<Array> x = {};
    /// Without `x`, this is the distance between the samples.
    Operand dx = 1.0;
    std::int64_t axis = -1;
};
/// Integrates along an axis by the trapezoidal rule.
Array trapezoid(const ArrayArg& samples, const TrapezoidOptions& options = {});

/// Returns the differences between the neighbours of the flattened array. `at_begin` and `at_end`
/// are put around them, in the array's type.
Array ediff1d(const ArrayArg& array, const std::optional<Array>& at_end = {},
              const std::optional<Array>& at_begin = {});

/// Holds the arguments of unwrap(), as in `unwrap(degrees, {.period = 360})`.
struct UnwrapOptions {
    /// Integers stay integers if the period is one.
    Scalar period = 2 * std::numbers::pi;
    /// A smaller jump than this is kept. So is one below half a period.
    std::optional<double> discontinuity = {};
    std::int64_t axis = -1;
};
/// Adds multiples of the period, so that no neighbours differ by more than half of it.
Array unwrap(const ArrayArg& phases, const UnwrapOptions& options = {});

/// Holds the arguments of interp(), as in `interp(x, xp, fp, {.left = 0})`.
struct InterpOptions {
    /// These are the results below and above all of `xp`. The defaults are the ends of `fp`.
    std::optional<Operand> left = {};
    std::optional<Operand> right = {};
    /// With a period, all coordinates count modulo it, and `xp` need not ascend.
    std::optional<double> period = {};
};
/// Interpolates linearly at each of `x`, between the values `fp` at the ascending coordinates `xp`.
/// The result is float64, or complex128 if the values are complex.
Array interp(const ArrayArg& x, const Array& xp, const Array& fp,
             const InterpOptions& options = {});

}  // namespace anycl
