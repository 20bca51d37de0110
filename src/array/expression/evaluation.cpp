#include "array/expression/evaluation.hpp"

#include <algorithm>

#include "array/expression/lowering.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
namespace {

void launch_now(const Expression& expression, const Array& target, const Placement& placement) {
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : expression.inputs) args.push_back(input);
    args[0].shifts = expression.shifts;
    if (expression.nodes.size() == 1) {
        launch_move(args[0], target, placement);
        return;
    }
    args.push_back(target);
    launch_expression(expression.nodes, {&expression.result, 1}, placement, args);
}

}  // namespace

BoundInputs::BoundInputs(std::span<const GraphInput> inputs, std::span<const Operand> operands) {
    for (const GraphInput& input : inputs) {
        const Operand& operand = operands[input.position];
        const bool is_ready = operand.array() || operand.dtype() == input.dtype;
        operands_.push_back(is_ready ? operand : operand.scalar().to(input.dtype));
    }
}

Array compute(const Expression& expression, const Placement& placement, const Shape& shape,
              const Strides& strides) {
    const DType dtype = expression.nodes[expression.result].dtype;
    device_state_of(placement).require(dtype);
    if (auto result = defer_result(expression, placement, shape, strides))
        return std::move(*result);
    Array result(placement, shape, dtype);
    if (result.strides() != strides) result = result.as_strided(shape, strides);
    launch_now(expression, result, placement);
    return result;
}

void store(const Expression& expression, const Array& target, const Placement& placement) {
    if (defer_store(expression, target, placement)) return;
    const auto overlaps_target = [&](const Operand& input) {
        const Array* array = input.array();
        return array && may_overlap(target, *array) && !is_same_view(target, *array);
    };
    if (std::ranges::none_of(expression.inputs, overlaps_target)) {
        launch_now(expression, target, placement);
        return;
    }
    const Array values = scratch(placement, target.size(), target.dtype()).reshape(target.shape());
    launch_now(expression, values, placement);
    launch_move(values, target, placement);
}

void evaluate_into(const Array& out, ExprGraph& graph, const ExprGraph::Value& value,
                   const Placement& placement) {
    const NodeId result = graph.node_as(value, out.dtype());
    store({graph.nodes(), result, BoundInputs(graph.inputs(), graph.operands())}, out, placement);
}

Array evaluate_to_array(ExprGraph& graph, const ExprGraph::Value& value) {
    const DType dtype = value.type.dtype;
    const NodeId result = graph.node_as(value, dtype);
    const Shape shape = shape_of(graph.operands());
    return compute({graph.nodes(), result, BoundInputs(graph.inputs(), graph.operands())},
                   placement_of(graph.operands()), shape,
                   result_strides(graph.operands(), shape, dtype));
}

Array shifted_copy(const Array& array, const Dims& shifts, Order order) {
    const Node copy{Node::Kind::array, array.dtype()};
    const bool is_shifted = std::ranges::count(shifts, 0) < std::ssize(shifts);
    return compute({{&copy, 1}, 0, std::array{Operand(array)}, is_shifted ? &shifts : nullptr},
                   array.placement(), array.shape(),
                   contiguous_strides(array.shape(), array.dtype().size(), order));
}

}  // namespace anycl::engine
