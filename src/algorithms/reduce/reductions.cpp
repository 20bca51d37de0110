// Sums, products, extremes and truths. moments.cpp has the means and variances.
#include "algorithms/reduce/reductions.hpp"

#include <cmath>
#include <limits>

#include <anycl/array/operations.hpp>

#include "algorithms/reduce/deferred_reduction.hpp"
#include "algorithms/reduce/where_option.hpp"

namespace anycl {
namespace {

using namespace engine;

Array with_initial(Operation combine, const Array& result, const ReduceOptions& options) {
    if (!options.initial) return result;
    return evaluate(combine,
                    std::array<Operand, 2>{result, initial_as(*options.initial, result.dtype())});
}

/// Reduces the elements that the mask lets through.
Array reduce_masked(ReduceOp op, const Array& array, const ReduceOptions& options,
                    const Scalar& neutral) {
    if (!options.where) return reduce_array(op, array, options);
    return reduce_array(op, masked(array, options.where, neutral), options);
}

void require_initial_for_where(const ReduceOptions& options) {
    if (options.where && !options.initial)
        refuse(ErrorKind::value, "a minimum or maximum with `where` needs `initial`");
}

Array extreme(ReduceOp op, const Array& array, const ReduceOptions& options) {
    require_initial_for_where(options);
    if (!options.initial) return reduce_array(op, array, options);
    const Scalar initial = initial_as(*options.initial, array.dtype());
    if (array.size() == 0) {
        // An extreme of no elements is refused, but their sum has the same shape.
        Array result = sum(array, {options.axes, options.keep_dims, array.dtype()});
        result.assign(initial);
        return result;
    }
    return with_initial(combiner_of(op), reduce_masked(op, array, options, initial), options);
}

Array extreme_without_nans(ReduceOp op, const Array& array, const ReduceOptions& options) {
    if (!array.dtype().is_inexact()) return extreme(op, array, options);
    require_initial_for_where(options);
    const ReduceOptions numbers = without_nans(array, options);
    const auto initial = options.initial.value_or(NAN).as<std::complex<double>>();
    if (!std::isnan(initial.real()) && !std::isnan(initial.imag()))
        return extreme(op, array, numbers);

    // An infinity stands in for each NaN, and a result that saw no number becomes NaN again.
    const double worst = (op == ReduceOp::min ? 1 : -1) * std::numeric_limits<double>::infinity();
    const Scalar loser = Scalar(std::complex(worst, worst)).to(array.dtype());
    ReduceOptions unmasked{options.axes, options.keep_dims};
    const Array has_number = any(*numbers.where, unmasked);
    if (options.initial) unmasked.initial = loser;
    return masked(extreme(op, masked(array, numbers.where, loser), unmasked), has_number, NAN);
}

Array position_of_extreme(ReduceOp op, const Array& array, const ReduceOptions& options) {
    const std::string_view name = op == ReduceOp::argmin ? "argmin" : "argmax";
    refuse_where(name, options);
    refuse_initial(name, options);
    return reduce_array(op, array, options);
}

}  // namespace

Array engine::reduce_with_options(ReduceOp op, const Array& array, const ReduceOptions& options) {
    if (is_extreme(op)) return extreme(op, array, options);
    return with_initial(combiner_of(op), reduce_masked(op, array, options, identity_of(op)),
                        options);
}

Array sum(const Array& array, const ReduceOptions& options) {
    return reduce_with_options(ReduceOp::sum, array, options);
}

Array prod(const Array& array, const ReduceOptions& options) {
    return reduce_with_options(ReduceOp::prod, array, options);
}

Array min(const Array& array, const ReduceOptions& options) {
    return extreme(ReduceOp::min, array, options);
}

Array max(const Array& array, const ReduceOptions& options) {
    return extreme(ReduceOp::max, array, options);
}

Array argmin(const Array& array, const ReduceOptions& options) {
    return position_of_extreme(ReduceOp::argmin, array, options);
}

Array argmax(const Array& array, const ReduceOptions& options) {
    return position_of_extreme(ReduceOp::argmax, array, options);
}

Array any(const Array& array, const ReduceOptions& options) {
    refuse_initial("any", options);
    return reduce_masked(ReduceOp::any, array, options, false);
}

Array all(const Array& array, const ReduceOptions& options) {
    refuse_initial("all", options);
    return reduce_masked(ReduceOp::all, array, options, true);
}

Array ptp(const ArrayArg& array, const ReduceOptions& options) {
    refuse_where("ptp", options);
    refuse_initial("ptp", options);
    return max(array, options) - min(array, options);
}

Array nansum(const ArrayArg& array, const ReduceOptions& options) {
    return sum(array, without_nans(array, options));
}

Array nanprod(const ArrayArg& array, const ReduceOptions& options) {
    return prod(array, without_nans(array, options));
}

Array nanmin(const ArrayArg& array, const ReduceOptions& options) {
    return extreme_without_nans(ReduceOp::min, array, options);
}

Array nanmax(const ArrayArg& array, const ReduceOptions& options) {
    return extreme_without_nans(ReduceOp::max, array, options);
}

Array sum_of_products(const Array& left, const Array& right, const ReduceOptions& options,
                      bool conjugate_left) {
    refuse_where("sum_of_products", options);
    refuse_initial("sum_of_products", options);
    const std::array<Operand, 2> operands{left, right};
    ExprGraph graph(operands, device_state_of(placement_of(operands)));
    const DType dtype =
        options.dtype
            ? *options.dtype
            : graph.device_state().demote_if_unsupported(promote(left.dtype(), right.dtype()));
    const DType working = compute_type(dtype);
    auto first = graph.astype(graph.operand(0), working);
    const auto second = graph.astype(graph.operand(1), working);
    if (conjugate_left && dtype.kind() == Kind::complex)
        first = graph.apply(Operation::conjugate, {first});
    const Array total =
        reduce_expression(ReduceOp::sum, graph, graph.apply(Operation::multiply, {first, second}),
                          {options.axes, options.keep_dims, working});
    return cast_if_needed(total, dtype);
}

}  // namespace anycl
