// Partitions, which sort the whole axis, and medians, which sort only short ones.
#include "algorithms/sort/order_statistics.hpp"

#include <algorithm>

#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/sorting.hpp>
#include <anycl/array/statistics.hpp>

#include "algorithms/reduce/where_option.hpp"
#include "algorithms/sort/radix_select.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace engine {

ReducedRows::ReducedRows(const Shape& shape, const std::optional<Axes>& axes, bool keep_dims) {
    reduced_ = axes ? normalized_axes(*axes, shape.size()) : every_axis(shape.size());
    kept_ = other_axes(reduced_, shape.size());
    if (keep_dims) {
        result_shape_ = with_unit_axes(shape, reduced_);
    } else {
        for (const std::int64_t axis : kept_) result_shape_.push_back(shape[axis]);
    }
}

Array ReducedRows::of(const Array& array) const {
    return array.transpose(joined_dims(kept_, reduced_))
        .reshape({result_shape_.product(), lengths_of(array, reduced_).product()});
}

Array order_statistics(const Array& rows, const Array& ranks) {
    const std::int64_t count = ranks.shape().back();
    if (suits_radix_select(rows, count)) return radix_select(rows, ranks);
    return permuted(sort(rows),
                    ranks.with_placement(rows.placement()).broadcast_to({rows.shape()[0], count}));
}

Array count_numbers(const Array& rows) {
    // Only a NaN differs from itself.
    return sum(equal(rows, rows), {.axes = 1, .keep_dims = true});
}

Array vector_of(const Placement& placement, const std::vector<double>& values, DType dtype) {
    constexpr std::size_t max_filled = 24;
    Array vector(placement, std::ssize(values), dtype);
    if (values.size() <= max_filled) {
        for (std::int64_t k = 0; k < vector.size(); ++k)
            vector.slice(k).assign(Scalar::typed(values[k]).to(dtype));
        return vector;
    }
    std::vector<std::byte> bytes;
    for (const double value : values) {
        const Scalar converted = Scalar::typed(value).to(dtype);
        const auto* data = static_cast<const std::byte*>(converted.data());
        bytes.insert(bytes.end(), data, data + dtype.size());
    }
    vector.write(bytes);
    return vector;
}

}  // namespace engine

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
    const ReducedRows reduced(array.shape(), options.axes, options.keep_dims);
    const Array rows = reduced.of(array);
    const std::int64_t count = rows.shape()[1];
    const std::int64_t lower = std::max<std::int64_t>(count - 1, 0) / 2;
    const std::int64_t upper = count / 2;

    // Either way, `ordered` has the middle elements and ends in the last.
    const bool is_selected = suits_radix_select(rows, 3);
    const std::vector ranks{static_cast<double>(lower), static_cast<double>(upper),
                            static_cast<double>(count - 1)};
    const Array ordered = is_selected
                              ? radix_select(rows, vector_of(rows.placement(), ranks, DType::int64))
                              : sort(rows);
    const Slice middle = is_selected ? Slice{0, upper - lower + 1} : Slice{lower, upper + 1};
    Array result = mean(ordered.slice({Slice{}, middle}), {.axes = 1, .dtype = options.dtype});
    if (count > 0 && array.dtype().is_inexact()) {
        // A row that has a NaN ends in one.
        const Array last = ordered.slice({Slice{}, -1});
        result = where(isnan(last), options.dtype ? last.astype(*options.dtype) : last, result);
    }
    return result.reshape(reduced.result_shape());
}

Array nanmedian(const ArrayArg& array, const ReduceOptions& options) {
    using namespace engine;
    if (!array.dtype().is_inexact() || array.size() == 0) return median(array, options);
    refuse_where("nanmedian", options);
    refuse_initial("nanmedian", options);
    const ReducedRows reduced(array.shape(), options.axes, options.keep_dims);
    const Array rows = reduced.of(array);
    // NaNs sort last, so a row without a number gets one of them.
    const Array counts = count_numbers(rows);
    const Array middle =
        order_statistics(rows, concatenate({maximum(counts - 1, 0) >> 1, counts >> 1}, 1));
    const Array between = mean(middle, {.axes = 1, .keep_dims = true, .dtype = options.dtype});
    // The mean of an element and itself could overflow.
    const Array lower = cast_if_needed(middle.slice({Slice{}, Slice{0, 1}}), between.dtype());
    return where((counts & 1) == 1, lower, between).reshape(reduced.result_shape());
}

}  // namespace anycl
