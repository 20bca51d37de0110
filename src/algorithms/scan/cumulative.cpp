// The variants of cumsum() and cumprod(): those that skip NaN, and those of the array API standard.
#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>

#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

Array with_nan_as(int neutral, const Array& array) {
    return array.dtype().is_inexact() ? where(isnan(array), neutral, array) : array;
}

Array cumulative(decltype(&cumsum) running, int neutral, const Array& array,
                 const CumulativeOptions& options) {
    if (!options.axis && array.ndim() > 1)
        refuse(ErrorKind::value, "an array of ", array.ndim(), " dimensions needs an `axis`");
    Array totals = running(array, options.axis, options.dtype);
    if (!options.include_initial) return totals;
    const std::size_t axis = checked_axis(options.axis.value_or(0), totals.ndim());
    Shape shape = totals.shape();
    ++shape[axis];
    Array result(totals.placement(), shape, totals.dtype());
    slice_along(result, axis, 0).assign(neutral);
    slice_along(result, axis, Slice{1}).assign(totals);
    return result;
}

}  // namespace

Array nancumsum(const ArrayArg& array, std::optional<std::int64_t> axis,
                std::optional<DType> dtype) {
    return cumsum(with_nan_as(0, array), axis, dtype);
}

Array nancumprod(const ArrayArg& array, std::optional<std::int64_t> axis,
                 std::optional<DType> dtype) {
    return cumprod(with_nan_as(1, array), axis, dtype);
}

Array cumulative_sum(const ArrayArg& array, const CumulativeOptions& options) {
    return cumulative(cumsum, 0, array, options);
}

Array cumulative_prod(const ArrayArg& array, const CumulativeOptions& options) {
    return cumulative(cumprod, 1, array, options);
}

}  // namespace anycl
