#include "algorithms/reduce/typed_reduction.hpp"

#include "algorithms/reduce/reduction_spec.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
namespace {

AxisSet axes_of(const ReduceOptions& options, std::size_t ndim) {
    if (!options.axes) return all_axes;
    AxisSet set = 0;
    for (const std::int64_t axis : *options.axes) {
        // NumPy lets a 0-d array be reduced along axis 0 or -1.
        if (ndim == 0 && (axis == 0 || axis == -1)) continue;
        const AxisSet bit = 1U << checked_axis(axis, ndim);
        if ((set & bit) != 0) refuse(ErrorKind::value, "axis ", axis, " is named twice");
        set |= bit;
    }
    return set;
}

/// Returns an upper bound of the size of anycl_total in reduce.cl.
std::int64_t accumulator_size_of(std::span<const ReduceOutput> outputs) {
    std::int64_t widest = 0;
    for (const ReduceOutput& output : outputs)
        widest = std::max(widest, output.reduction.total_type().size());
    if (outputs[0].reduction.finds_position()) widest = 2 * std::max<std::int64_t>(widest, 8);
    return widest * std::ssize(outputs);
}

}  // namespace

TypedReduction::TypedReduction(ReduceOp op, DType input, std::optional<DType> wanted,
                               const DeviceState& device_state)
    : op_(op), result_(wanted.value_or(input)) {
    if (input.kind() == Kind::record || result_.kind() == Kind::record)
        refuse(ErrorKind::type, name_of(op), " takes numbers, and no records");
    if (op == ReduceOp::any || op == ReduceOp::all) result_ = DType::boolean;
    if (!wanted && (op == ReduceOp::sum || op == ReduceOp::prod)) result_ = accumulator_type(input);
    if (!wanted && op == ReduceOp::mean && !input.is_inexact())
        result_ = device_state.demote_if_unsupported(mean_type(input));
    device_state.require(result_);
    total_ = compute_type(finds_position() ? input : result_);
    if (finds_position()) result_ = DType::int64;
}

ReducedShape TypedReduction::shape_for(const Shape& operand, const ReduceOptions& options) const {
    ReducedShape shapes{axes_of(options, operand.size()), {}, {}};
    bool is_empty = false;
    for (std::size_t axis = 0; axis < operand.size(); ++axis) {
        const bool is_reduced = (shapes.axes >> axis & 1) != 0;
        shapes.kept.push_back(is_reduced ? 1 : operand[axis]);
        if (!is_reduced || options.keep_dims) shapes.result.push_back(shapes.kept.back());
        is_empty |= is_reduced && operand[axis] == 0;
    }
    if (is_empty && (finds_position() || is_extreme(op_)))
        refuse(ErrorKind::value, "there is no ", name_of(op_), " of no elements");
    // A 0-d result broadcasts to any shape, so it needs no kept axes.
    if (shapes.result.empty()) shapes.kept = {};
    return shapes;
}

bool launch_reductions(std::span<const Node> nodes, std::span<const KernelArg> inputs,
                       const Placement& placement, const Shape& shape, const Strides& strides,
                       AxisSet axes, std::span<const ReduceOutput> outputs, BuildTime build_time) {
    double count = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        count *= (axes >> axis & 1) != 0 ? static_cast<double>(shape[axis]) : 1;

    SmallList<KernelArg, max_kernel_args> args;
    for (const KernelArg& input : inputs) args.push_back(input);
    SmallList<Scalar, max_reduce_outputs> divisors;
    bool is_exact = true;
    for (const auto& [reduction, node, result, ddof] : outputs) {
        if (const auto type = divisor_type_of(reduction)) {
            const bool is_mean = reduction.op() == ReduceOp::mean;
            divisors.push_back(Scalar(is_mean ? std::max(count - ddof, 0.0) : 1.0).to(*type));
            args.push_back(divisors[divisors.size() - 1]);
        }
        args.push_back(*result);
        is_exact &= reduction.finds_position() || !reduction.total_type().is_inexact();
    }
    const BuiltInReduction built_in{.strides = strides,
                                    .item_size = nodes[outputs[0].node].dtype.size(),
                                    .is_exact = is_exact,
                                    .parts = std::ssize(outputs),
                                    .finds_position = outputs[0].reduction.finds_position(),
                                    .nodes = std::ssize(nodes),
                                    .may_postpone_build = build_time == BuildTime::when_repaid};
    return reduce(*reduction_spec(nodes, outputs), placement, args,
                  {.shape = shape,
                   .axes = axes,
                   .accumulator_size = accumulator_size_of(outputs),
                   .keeps_order = built_in.finds_position,
                   .built_in = &built_in});
}

void launch_reduction(const Array& operand, const Placement& placement, AxisSet axes,
                      ReduceOutput output) {
    const Node node{Node::Kind::array, operand.dtype()};
    const KernelArg input = operand;
    output.node = 0;
    std::ignore = launch_reductions({&node, 1}, {&input, 1}, placement, operand.shape(),
                                    operand.strides(), axes, {&output, 1});
}

}  // namespace anycl::engine
