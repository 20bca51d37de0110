// Runs an expression graph in one launch: of the interpreter at first, and of a special kernel once
// the work repays its build.
#pragma once

#include <span>

#include "array/codegen/elementwise.hpp"
#include "array/expression/graph.hpp"

namespace anycl::engine {

/// Computes the `outputs` among a graph's nodes in one launch. `args` has an argument for each
/// array or scalar node, in the nodes' order and with the scalars converted, and then an array for
/// each output. The outputs have one shape, to which the inputs broadcast. An output overlaps no
/// input, unless both are the same view.
void launch_expression(std::span<const Node> nodes, std::span<const NodeId> outputs,
                       const Placement& placement, std::span<const KernelArg> args);

/// Copies an array or repeats a scalar of the target's type, bit for bit. It takes the source as
/// launch_expression() takes an input.
void launch_move(const KernelArg& source, const Array& target, const Placement& placement);

/// Whether launch_expression() would at first spare a graph of so many elements its special kernel.
bool starts_interpreted(std::span<const Node> nodes, std::span<const NodeId> outputs,
                        const Stream& stream, std::int64_t elements);

}  // namespace anycl::engine
