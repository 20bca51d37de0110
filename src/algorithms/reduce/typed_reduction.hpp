// The built-in reductions as the last step of an expression graph, in the same kernel.
//
// The order of a reduction's operations depends only on its operand's shape and strides, the axes,
// the types and the device. So a result has the same bits whether its operand was stored or is
// computed in the kernel, and whichever other reductions share that kernel.
#pragma once

#include <anycl/array/reductions.hpp>

#include "algorithms/reduce/reduce.hpp"
#include "algorithms/reduce/reduce_op.hpp"
#include "array/expression/graph.hpp"

namespace anycl::engine {

/// Says when the kernel of a fused reduction is built, if the device does not have it yet.
enum class BuildTime { when_repaid, now };

/// The shapes of a reduction's result.
struct ReducedShape {
    AxisSet axes;
    /// The shape that the caller gets.
    Shape result;
    /// The shape that launch_reductions() takes. It has length 1 along the axes, or is 0-d.
    Shape kept;
};

/// A reduction of values of one type, with the accumulator and the result type that NumPy gives it.
class TypedReduction {
public:
    /// Throws if the types do not fit the operation or the device.
    TypedReduction(ReduceOp op, DType input, std::optional<DType> wanted,
                   const DeviceState& device_state);

    ReduceOp op() const { return op_; }
    DType result_type() const { return result_; }
    /// Returns the type in which elements are combined or compared.
    DType total_type() const { return total_; }
    bool finds_position() const { return op_ == ReduceOp::argmin || op_ == ReduceOp::argmax; }

    /// Returns the result's shapes for an operand of this shape. It throws for a wrong axis, and
    /// for an extreme of no elements. Only the options' `axes` and `keep_dims` are read.
    ReducedShape shape_for(const Shape& operand, const ReduceOptions& options) const;

private:
    ReduceOp op_;
    DType total_;
    DType result_;
};

/// One of the reductions that share a kernel.
struct ReduceOutput {
    TypedReduction reduction;
    NodeId node;
    /// This array has the shape ReducedShape::kept, and overlaps no input.
    const Array* result;
    /// A mean divides by the count less this number.
    double ddof = 0;
};

/// Reduces up to max_reduce_outputs nodes of a graph in one kernel. The nodes have one item size,
/// and either all of the reductions find a position or none does.
///
/// `inputs` has an argument for each array or scalar node, in the nodes' order and with the scalars
/// converted. They broadcast to `shape`. `strides` are those that the operands would have if they
/// were stored.
///
/// Returns false, having launched nothing, if a fused kernel cannot keep the order of operations,
/// or if its work does not yet repay its build. The caller must then store the operands. One
/// reduction of one array node always succeeds.
[[nodiscard]] bool launch_reductions(std::span<const Node> nodes, std::span<const KernelArg> inputs,
                                     const Placement& placement, const Shape& shape,
                                     const Strides& strides, AxisSet axes,
                                     std::span<const ReduceOutput> outputs,
                                     BuildTime build_time = BuildTime::when_repaid);
/// Reduces a stored array. The output's node is not read.
void launch_reduction(const Array& operand, const Placement& placement, AxisSet axes,
                      ReduceOutput output);

}  // namespace anycl::engine
