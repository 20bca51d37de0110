// Partitions and medians. Both sort the whole axis.
#include "algorithms/sort/order_statistics.hpp"

#include <algorithm>

#include <anycl/array/operations.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/reduce/where_option.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {

void engine::check_partition(const Array& array, const std::vector<std::int64_t>& kth,
                             std::int64_t axis) {
    const std::int64_t length = array.shape()[checked_axis(axis, array.ndim())];
    for (const std::int64_t position : kth) {
        if (array.size() == 0 || (position >= -length && position < length)) continue;
        refuse(ErrorKind::value, "kth ", position, " is out of bounds for an axis of length ",
               length);
    }
}

Array partition(const ArrayArg& array, const std::vector<std::int64_t>& kth, std::int64_t axis) {
    engine::check_partition(array, kth, axis);
    return sort(array, axis);
}

Array argpartition(const ArrayArg& array, const std::vector<std::int64_t>& kth, std::int64_t axis) {
    engine::check_partition(array, kth, axis);
    return argsort(array, axis);
}

Array median(const ArrayArg& array, const ReduceOptions& options) {
    using namespace engine;
    refuse_where("median", options);
    refuse_initial("median", options);
    const Axes axes =
        options.axes ? normalized_axes(*options.axes, array.ndim()) : every_axis(array.ndim());
    const Axes kept = other_axes(axes, array.ndim());
    const std::int64_t count = lengths_of(array, axes).product();
    const Array rows = sort(array.transpose(joined_dims(kept, axes))
                                .reshape(joined_dims(lengths_of(array, kept), count)));
    const Slice middle{std::max<std::int64_t>(count - 1, 0) / 2, count / 2 + 1};
    Array result = mean(rows.slice({Ellipsis{}, middle}), {.axes = -1, .dtype = options.dtype});
    if (count > 0 && array.dtype().is_inexact()) {
        // A row that has a NaN ends in one.
        const Array last = rows.slice({Ellipsis{}, -1});
        result = where(isnan(last), options.dtype ? last.astype(*options.dtype) : last, result);
    }
    return options.keep_dims ? result.reshape(with_unit_axes(array.shape(), axes)) : result;
}

}  // namespace anycl
