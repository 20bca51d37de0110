// ufunc::reduce(), accumulate() and outer(). Associative operations go to the engine's reductions
// and scans. For the others, each work-item folds whole lines in order.
#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/ufunc_methods.hpp>

#include "algorithms/reduce/reductions.hpp"
#include "algorithms/reduce/where_option.hpp"
#include "algorithms/scan/accumulate.hpp"
#include "algorithms/ufunc/fold.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl::ufunc {
namespace {

using namespace engine;

/// Adds the parameters of a line of terms, and the step. Returns the OpenCL C for term number `k`.
std::string add_line_of_terms(KernelSpec& spec, const FoldStep& step) {
    spec.add(ParameterKind::address, Intent::in, "terms", step.term);
    spec.value("term_stride", DType::int64).value("count", DType::int64);
    step.declare(spec, "anycl_fold_term");
    spec.cost = cost_of_long_fold;
    return element_at("terms", "k * term_stride", step.term);
}

const KernelSpec& reduction_in_order(const FoldStep& step) {
    return built_in_spec(step.key("reduce in order"), [&](KernelSpec& made) {
        const std::string term = add_line_of_terms(made, step);
        made.add(ParameterKind::address, Intent::in, "mask", DType::boolean);
        made.value("mask_stride", DType::int64);
        made.add(ParameterKind::element, Intent::in_out, "total", step.total);
        made.body(
            text::concat("for (long k = 0; k < count; ++k) {\n"
                         "if (mask[k * mask_stride]) total = anycl_fold_term(total, ",
                         term, ");\n}"));
        made.name = step.kernel_name("reduce");
    });
}

const KernelSpec& accumulation_in_order(const FoldStep& step) {
    return built_in_spec(step.key("accumulate in order"), [&](KernelSpec& made) {
        const std::string term = add_line_of_terms(made, step);
        made.add(ParameterKind::address, Intent::in_out, "totals", step.total);
        made.value("total_stride", DType::int64);
        made.body(text::concat(device_type(step.total),
                               " total = ", element_at("totals", "0", step.total),
                               ";\nfor (long k = 1; k < count; ++k)\n",
                               element_at("totals", "k * total_stride", step.total),
                               " = total = anycl_fold_term(total, ", term, ')'));
        made.name = step.kernel_name("accumulate");
    });
}

/// Reduces one axis, and keeps it with length 1.
Array reduce_axis_in_order(const FoldStep& step, const Array& array, std::size_t axis,
                           const ReduceOptions& options) {
    const Placement& placement = array.placement();
    const auto head = [&](const Array& whole) { return slice_along(whole, axis, Slice{0, 1}); };
    if (!options.initial && (options.where || array.shape()[axis] == 0)) {
        refuse(ErrorKind::value, info_of(step.operation).name, " has no identity, so it needs ",
               "`initial` to reduce ", options.where ? "with `where`" : "no elements");
    }
    Array totals(placement, with_unit_axes(array.shape(), static_cast<std::int64_t>(axis)),
                 step.total);
    if (options.initial) {
        totals.assign(initial_as(*options.initial, step.total));
    } else {
        totals.assign(head(array));
    }
    const Array terms = options.initial ? array : slice_along(array, axis, Slice{1});
    if (terms.size() == 0) return totals;
    const Array mask =
        mask_for(terms, options.where ? *options.where : ones(placement, {}, DType::boolean));
    const std::int64_t count = terms.shape()[axis];
    require_fold_length(placement, step, count);
    launch_elementwise(
        reduction_in_order(step), placement, totals.shape(),
        {head(terms), terms.strides()[axis], count, head(mask), mask.strides()[axis], totals});
    return totals;
}

Array reduce_in_order(const FoldStep& step, const Array& array, const ReduceOptions& options) {
    // NumPy lets a 0-d array be reduced along axis 0 or -1.
    const Axes axes = options.axes
                          ? normalized_axes(*options.axes, std::max<std::size_t>(array.ndim(), 1))
                          : every_axis(array.ndim());
    if (axes.size() > 1) {
        refuse(ErrorKind::value, info_of(step.operation).name,
               " depends on the order of its operands, so it reduces at most one axis");
    }
    if (axes.empty() || array.ndim() == 0)
        return squeeze(reduce_axis_in_order(step, expand_dims(array, 0), 0, options), 0);
    const Array totals =
        reduce_axis_in_order(step, array, static_cast<std::size_t>(axes[0]), options);
    return options.keep_dims ? totals : squeeze(totals, axes);
}

}  // namespace

Array reduce(Operation operation, const Array& array, const ReduceOptions& options) {
    const DType dtype = fold_type("reduce", operation, array, options.dtype);
    const std::optional<ReduceOp> op = reduce_op_for(operation, dtype);
    // NumPy does not know that `!=` of booleans is associative, and gives it no identity.
    if (!op || is_comparison(operation))
        return reduce_in_order(FoldStep::in_type(operation, dtype, array.dtype()), array, options);
    ReduceOptions typed = options;
    typed.dtype = dtype;
    // Where the identity or `initial` stands in for elements, these need the result's type first.
    const bool casts_in_kernel = !options.where && !is_extreme(*op);
    return reduce_with_options(*op, casts_in_kernel ? array : cast_if_needed(array, dtype), typed);
}

Array accumulate(Operation operation, const Array& array, const AlongAxis& options) {
    const DType dtype = fold_type("accumulate", operation, array, options.dtype);
    if (array.ndim() == 0) refuse(ErrorKind::type, "accumulate does not take a 0-d array");
    const std::size_t axis = checked_axis(options.axis, array.ndim());
    const auto head = [&](const Array& whole) { return slice_along(whole, axis, Slice{0, 1}); };
    if (const std::optional<ReduceOp> op = reduce_op_for(operation, dtype)) {
        Array totals = running_totals(*op, array, options.axis, dtype);
        // A scan combines the first element with the identity, which here would drop its sign.
        if (op == ReduceOp::gcd || op == ReduceOp::hypot) head(totals).assign(head(array));
        return totals;
    }
    Array totals = allocate_result(std::array{Operand(array)}, dtype);
    if (totals.size() == 0) return totals;
    const FoldStep step = FoldStep::in_type(operation, dtype, array.dtype());
    const std::int64_t count = array.shape()[axis];
    require_fold_length(array.placement(), step, count);
    const Array first_totals = head(totals);
    first_totals.assign(head(array));
    launch_elementwise(
        accumulation_in_order(step), array.placement(), first_totals.shape(),
        {head(array), array.strides()[axis], count, first_totals, totals.strides()[axis]});
    return totals;
}

Array outer(Operation operation, const Array& left, const Array& right) {
    const Array column = left.reshape(joined_dims(left.shape(), Shape::filled(right.ndim(), 1)));
    return evaluate(operation, std::array<Operand, 2>{column, right});
}

}  // namespace anycl::ufunc
