#include "algorithms/statistics/weighted_quantiles.hpp"

#include <cmath>

#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/reduce/where_option.hpp"
#include "algorithms/sort/order.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl::engine {
namespace {

/// Returns, for each ascending row and each of `values`, the first position that reaches the value.
/// It searches up to the row's position in the column `last`, and returns that if none does.
Array search_each_row(const Array& rows, const Array& last, const Array& values) {
    const DType dtype = values.dtype();
    const KernelSpec& spec = built_in_spec(CacheKey("search rows", dtype), [&](KernelSpec& made) {
        made.add(ParameterKind::address, Intent::in, "row", dtype).read("last", DType::int64);
        made.read("value", dtype).write("out", DType::int64).name = "anycl_search_rows";
        declare_order(made, dtype)
            .body("out = anycl_search((global const anycl_ordered*)row, last, value, false);");
    });
    const Array dense = contiguous_as(rows, dtype);
    Array positions(rows.placement(), {rows.shape()[0], values.size()}, DType::int64);
    launch_elementwise(spec, rows.placement(), positions.shape(),
                       {dense.slice({Slice{}, Slice{0, 1}}), last, values, positions});
    return positions;
}

}  // namespace

Array weighted_quantiles(const Array& rows, const Array& weights, const Array& q, NanPolicy nans) {
    const ReduceOptions in_rows{.axes = 1, .keep_dims = true};
    const bool omits = nans == NanPolicy::omit;
    const Array is_number = equal(rows, rows);
    const Array counted = omits ? masked(weights, is_number, 0) : weights;

    // Elements without weight are sorted to the end, where no search goes. Among the others, one of
    // them could be found, because a parallel running sum may change in its last bit at a zero.
    const Array order = lexsort({rows, counted == 0});
    const Array last = maximum(count_nonzero(counted, in_rows) - 1, 0);
    const DType real = device_state_of(rows.placement()).demote_if_unsupported(DType::float64);
    const Array running = cumsum(permuted(counted, order), 1, real);
    const Array totals = permuted(running, last);

    const Array has_result = omits ? any(is_number, in_rows) : all(is_number, in_rows);
    Array is_refused = ~isfinite(totals) | (totals == 0);
    if (omits) is_refused = is_refused & has_result;
    if ((any(is_refused) | any(weights < 0)).item().as<bool>())
        refuse(ErrorKind::value, "the weights must be finite, not negative, and not all zero");

    const Array found = permuted(rows, permuted(order, search_each_row(running / totals, last, q)));
    return rows.dtype().is_inexact() ? masked(found, has_result, NAN) : found;
}

}  // namespace anycl::engine
