// Reductions over any axes. On one device, the same input always gives the same result.
#pragma once

#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// The options of a reduction, as in `sum(a, {.axes = 0})`. Without axes it reduces all of them,
/// and the result is 0-d.
struct ReduceOptions {
    std::optional<Axes> axes = {};
    /// Whether each reduced axis stays in the shape, with one element.
    bool keep_dims = false;
    /// The type in which to add or multiply, which is also that of the result.
    std::optional<DType> dtype = {};
    /// A boolean mask that broadcasts to the array. Elements where it is false are left out.
    /// min() and max() then need `initial`, and argmin(), argmax(), ptp() and median() refuse a
    /// mask.
    std::optional<Array> where = {};
    /// One more element for each result of sum(), prod(), min() or max().
    std::optional<Scalar> initial = {};
};
/// This is its former name.
using Over = ReduceOptions;

// Sums and products widen booleans and integers to 64 bits.
Array sum(const Array& array, const ReduceOptions& options = {});
Array prod(const Array& array, const ReduceOptions& options = {});
// These four prefer a NaN to any number. Among equals, argmin() and argmax() find the first.
Array min(const Array& array, const ReduceOptions& options = {});
Array max(const Array& array, const ReduceOptions& options = {});
Array argmin(const Array& array, const ReduceOptions& options = {});
Array argmax(const Array& array, const ReduceOptions& options = {});
Array any(const Array& array, const ReduceOptions& options = {});
Array all(const Array& array, const ReduceOptions& options = {});
/// Returns the maximum less the minimum ("peak to peak").
Array ptp(const ArrayArg& array, const ReduceOptions& options = {});

Array mean(const Array& array, const ReduceOptions& options = {});
/// Divides the squared deviations by their count less `ddof`. A caller that has the mean can pass
/// it as `known_mean`, in a shape that broadcasts to the array.
Array var(const Array& array, const ReduceOptions& options = {}, double ddof = 0,
          const std::optional<Operand>& known_mean = {});
/// Returns the square root of var().
Array stddev(const Array& array, const ReduceOptions& options = {}, double ddof = 0,
             const std::optional<Operand>& known_mean = {});

// These leave NaNs out. Where nothing is left, a sum is 0, a product 1, and any other result NaN.
Array nansum(const ArrayArg& array, const ReduceOptions& options = {});
Array nanprod(const ArrayArg& array, const ReduceOptions& options = {});
Array nanmin(const ArrayArg& array, const ReduceOptions& options = {});
Array nanmax(const ArrayArg& array, const ReduceOptions& options = {});
Array nanmean(const ArrayArg& array, const ReduceOptions& options = {});
Array nanvar(const ArrayArg& array, const ReduceOptions& options = {}, double ddof = 0,
             const std::optional<Operand>& known_mean = {});
Array nanstd(const ArrayArg& array, const ReduceOptions& options = {}, double ddof = 0,
             const std::optional<Operand>& known_mean = {});

struct WeightedAverage {
    Array mean;
    Array sum_of_weights;
};
/// The weights have the array's shape, or the sizes of the reduced axes in their order. It waits
/// for the device, to refuse weights whose sum is zero.
WeightedAverage average(const ArrayArg& array, const Array& weights,
                        const std::optional<Axes>& axes = {}, bool keep_dims = false);

/// Returns the sum of the products of two arrays that broadcast, computed in one pass.
Array sum_of_products(const Array& left, const Array& right, const ReduceOptions& options = {},
                      bool conjugate_left = false);

}  // namespace anycl
