// Numbers that are spaced evenly between two ends. The ends are arrays, and broadcast.
#pragma once

#include <cstdint>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Holds the further arguments of linspace(), logspace() and geomspace().
struct SpacingOptions {
    std::int64_t count = 50;
    /// If false, the numbers end one step before `stop`.
    bool with_stop = true;
    /// The result's axis along which the numbers run.
    std::int64_t axis = 0;
};

/// Returns numbers with equal differences. Integer ends give float64.
Array linspace(const ArrayArg& start, const Array& stop, const SpacingOptions& options = {});
/// Returns `base` to the powers that linspace() gives.
Array logspace(const ArrayArg& start, const Array& stop, const Array& base,
               const SpacingOptions& options = {});
/// Returns numbers with equal ratios. It waits for the device, to refuse an end of zero.
Array geomspace(const ArrayArg& start, const Array& stop, const SpacingOptions& options = {});

}  // namespace anycl
