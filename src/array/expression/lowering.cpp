#include "array/expression/lowering.hpp"

#include "array/codegen/expr_emitter.hpp"

namespace anycl::engine {
namespace {

/// Returns the name under which profilers and tracers show the kernel.
std::string kernel_name_of(std::span<const Node> nodes) {
    std::vector<std::string> steps;
    for (const Node& node : nodes) {
        if (node.kind == Node::Kind::select) steps.emplace_back("anycl_where");
        if (node.kind == Node::Kind::operation)
            steps.push_back(text::concat("anycl_each_", info_of(node.operation).name));
    }
    if (steps.size() > 1) return "anycl_fused";
    if (steps.size() == 1) return steps[0];
    return nodes[0].kind == Node::Kind::array ? "anycl_copy" : "anycl_fill";
}

std::shared_ptr<const KernelSpec> spec_of(std::span<const Node> nodes,
                                          std::span<const NodeId> outputs) {
    CacheKey key("store");
    append_to(key, nodes);
    for (const NodeId output : outputs) key.append(output);
    return expression_spec(key, [&](KernelSpec& spec) {
        ExprEmitter emitter(spec);
        const std::vector<ExprEmitter::Variable> variables = emitter.emit(nodes);
        for (const NodeId output : outputs) emitter.output(variables[output]);
        spec.is_vectorizable = emitter.is_vectorizable();
        spec.body(emitter.statements()).name = kernel_name_of(nodes);
    });
}

}  // namespace

std::shared_ptr<const KernelSpec> elementwise_spec(const ExprGraph& graph,
                                                   std::span<const NodeId> outputs) {
    return spec_of(graph.nodes(), outputs);
}

void launch_expression(std::span<const Node> nodes, std::span<const NodeId> outputs,
                       const Placement& placement, std::span<const KernelArg> args) {
    launch_elementwise(*spec_of(nodes, outputs), placement, args.back().array->shape(), args);
}

BoundInputs::BoundInputs(std::span<const GraphInput> inputs, std::span<const Operand> operands) {
    for (const GraphInput& input : inputs) {
        const Operand& operand = operands[input.position];
        const bool is_ready = operand.array() || operand.dtype() == input.dtype;
        operands_.push_back(is_ready ? operand : operand.scalar().to(input.dtype));
    }
}

void launch_expression(const KernelSpec& spec, const Placement& placement,
                       std::span<const Operand> inputs, std::span<const Array> outputs) {
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : inputs) args.push_back(input);
    for (const Array& output : outputs) args.push_back(output);
    launch_elementwise(spec, placement, outputs[0].shape(), args);
}

void evaluate_into(const Array& out, ExprGraph& graph, const ExprGraph::Value& value,
                   const Placement& placement) {
    const NodeId output = graph.node_as(value, out.dtype());
    const BoundInputs inputs(graph.inputs(), graph.operands());
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : std::span<const Operand>(inputs)) args.push_back(input);
    args.push_back(out);
    launch_expression(graph.nodes(), {&output, 1}, placement, args);
}

Array evaluate_to_array(ExprGraph& graph, const ExprGraph::Value& value) {
    Array result = allocate_result(graph.operands(), value.type.dtype);
    evaluate_into(result, graph, value, result.placement());
    return result;
}

}  // namespace anycl::engine
