// nanargmin() and nanargmax().
#include <complex>
#include <limits>

#include <anycl/array/operations.hpp>
#include <anycl/array/statistics.hpp>

#include "array/axes.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

using FindPosition = Array (*)(const Array&, const ReduceOptions&);

/// Returns the first of the elements that each result is reduced from.
Array first_of_each_slice(Array array, const std::optional<Axes>& axes) {
    if (array.ndim() == 0) return array;
    for (const std::int64_t axis :
         axes ? normalized_axes(*axes, array.ndim()) : every_axis(array.ndim()))
        array = slice_along(array, axis, Slice{0, 1});
    return array;
}

/// `loser` is the infinity that stands in for each NaN.
Array position_without_nans(FindPosition find, double loser, const Array& array,
                            const ReduceOptions& options) {
    if (!array.dtype().is_inexact()) return find(array, options);
    Array positions = find(where(isnan(array), loser, array), options);
    // A slice of NaNs gets the position of its first one. That seldom happens otherwise, so the
    // array is seldom read again.
    const Array first = first_of_each_slice(array, options.axes).reshape(positions.shape());
    const bool is_suspect = any((positions == 0) & isnan(first)).item().as<bool>();
    if (is_suspect && any(all(isnan(array), {options.axes})).item().as<bool>())
        refuse(ErrorKind::value, "a slice holds only NaNs, so it has no extreme");
    return positions;
}

}  // namespace

Array nanargmin(const ArrayArg& array, const ReduceOptions& options) {
    return position_without_nans(argmin, std::numeric_limits<double>::infinity(), array, options);
}

Array nanargmax(const ArrayArg& array, const ReduceOptions& options) {
    return position_without_nans(argmax, -std::numeric_limits<double>::infinity(), array, options);
}

}  // namespace anycl
