#include "algorithms/reduce/typed_reduction.hpp"

#include "algorithms/reduce/reduction_spec.hpp"
#include "array/expression/lowering.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
namespace {

constexpr const char* reduce_op_names[] = {"sum",    "prod", "min", "max", "argmin",
                                           "argmax", "any",  "all", "mean"};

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

/// Returns the strides that allocate_result() gives a result of the operands.
Strides strides_if_stored(std::span<const Operand> operands, const Shape& shape, DType dtype) {
    const Array* model = nullptr;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (array && array->shape() == shape && (!model || array->is_contiguous())) model = array;
    }
    if (!model || model->is_contiguous()) return contiguous_strides(shape, dtype.size());
    return strides_like(shape, dtype.size(), model->strides());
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

ReduceOp reduce_op_named(std::string_view name) {
    const auto* found = std::ranges::find(reduce_op_names, name);
    if (found == std::end(reduce_op_names))
        refuse(ErrorKind::value, "there is no reduction '", name, '\'');
    return static_cast<ReduceOp>(found - reduce_op_names);
}

std::string_view name_of(ReduceOp op) { return reduce_op_names[static_cast<int>(op)]; }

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
    if (is_empty && (finds_position() || op_ == ReduceOp::min || op_ == ReduceOp::max))
        refuse(ErrorKind::value, "there is no ", name_of(op_), " of no elements");
    // A 0-d result broadcasts to any shape, so it needs no kept axes.
    if (shapes.result.empty()) shapes.kept = {};
    return shapes;
}

Array TypedReduction::run(std::span<const Node> nodes, NodeId node, std::span<const Operand> inputs,
                          const ReduceOptions& options, double ddof, BuildTime build_time) const {
    const Shape shape = shape_of(inputs);
    const ReducedShape shapes = shape_for(shape, options);
    const Placement& placement = placement_of(inputs);
    Array result(placement, shapes.kept, result_);
    const ReduceOutput output{*this, node, &result, ddof};
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : inputs) args.push_back(input);

    const DType dtype = nodes[node].dtype;
    if (nodes.size() == 1) {
        launch_reduction(*args[0].array, placement, shapes.axes, output);
    } else if (!launch_reductions(nodes, args, placement, shape,
                                  strides_if_stored(inputs, shape, dtype), shapes.axes,
                                  {&output, 1}, build_time)) {
        const Array operand = allocate_result(inputs, dtype);
        args.push_back(operand);
        launch_expression(nodes, {&node, 1}, placement, args);
        launch_reduction(operand, placement, shapes.axes, output);
    }
    if (shapes.result.size() == shapes.kept.size()) return result;
    return result.reshape(shapes.result);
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

Array reduce_expression(ReduceOp op, ExprGraph& graph, const ExprGraph::Value& value,
                        const ReduceOptions& options, double ddof) {
    const NodeId node = graph.node_of(value);
    const TypedReduction reduction(op, graph.nodes()[node].dtype, options.dtype,
                                   graph.device_state());
    return reduction.run(graph.nodes(), node, BoundInputs(graph.inputs(), graph.operands()),
                         options, ddof, BuildTime::when_repaid);
}

Array reduce_array(ReduceOp op, const Array& array, const ReduceOptions& options) {
    const Operand operand = array;
    ExprGraph graph({&operand, 1}, device_state_of(array.placement()));
    return reduce_expression(op, graph, graph.operand(0), options);
}

}  // namespace anycl::engine
