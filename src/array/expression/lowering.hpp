// Runs an expression graph in one launch: of the interpreter at first, and of a special kernel once
// the work repays its build.
#pragma once

#include <memory>
#include <span>

#include "array/codegen/elementwise.hpp"
#include "array/expression/graph.hpp"

namespace anycl::engine {

/// Returns the spec of the kernel that stores these nodes, from the cache if their structure is
/// known. Its parameters are the graph's inputs, and then an array for each output.
std::shared_ptr<const KernelSpec> elementwise_spec(const ExprGraph& graph,
                                                   std::span<const NodeId> outputs);

/// The operands that a graph's kernel takes, in its order and with the scalars converted.
class BoundInputs {
public:
    BoundInputs(std::span<const GraphInput> inputs, std::span<const Operand> operands);

    operator std::span<const Operand>() const { return operands_; }

private:
    SmallList<Operand, max_kernel_args> operands_;
};

/// Launches the kernel of elementwise_spec(). The outputs have one shape, and overlap no input
/// unless it is the same view.
void launch_expression(const KernelSpec& spec, const Placement& placement,
                       std::span<const Operand> inputs, std::span<const Array> outputs);

/// Computes the `outputs` among a graph's nodes in one launch. `args` has an argument for each
/// array or scalar node, in the nodes' order and with the scalars converted, and then an array for
/// each output. The outputs have one shape, to which the inputs broadcast. An output overlaps no
/// input, unless both are the same view.
void launch_expression(std::span<const Node> nodes, std::span<const NodeId> outputs,
                       const Placement& placement, std::span<const KernelArg> args);

/// Computes a value into `out`, to whose type it is cast.
void evaluate_into(const Array& out, ExprGraph& graph, const ExprGraph::Value& value,
                   const Placement& placement);
/// Computes a value into a new array, of the shape that the graph's operands broadcast to.
Array evaluate_to_array(ExprGraph& graph, const ExprGraph::Value& value);

}  // namespace anycl::engine
