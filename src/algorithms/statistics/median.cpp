// Medians, which sort short rows and select from long ones.
#include <algorithm>

#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/sorting.hpp>
#include <anycl/array/statistics.hpp>

#include "algorithms/reduce/where_option.hpp"
#include "algorithms/sort/radix_select.hpp"
#include "algorithms/statistics/order_statistics.hpp"
#include "array/types.hpp"

namespace anycl {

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
