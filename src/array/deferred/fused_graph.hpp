// Joins the ops of a FusionPlan into one expression graph, with the arguments of its kernel.
#pragma once

#include <span>
#include <vector>

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

class FusedGraph {
public:
    /// The plan must have no prerequisites, and must outlive the graph.
    explicit FusedGraph(const FusionPlan& plan);

    std::span<const Node> nodes() const { return nodes_; }
    /// Returns the node of each of the plan's outputs. For a reduction it is that of the operand.
    std::span<const NodeId> outputs() const { return outputs_; }
    /// Returns an argument for each array or scalar node, and then those of add_target().
    std::span<const KernelArg> args() const { return args_; }

    /// Appends the argument that receives the next output.
    void add_target(Storage& storage, const View& view);

private:
    using Use = FusionPlan::Use;
    struct SharedScalar {
        const Scalar* value;
        NodeId node;
    };

    NodeId output_of(std::uint32_t use);
    NodeId node_of(std::uint32_t index);
    NodeId add(const Node& node);
    NodeId add_load(const Use& use, DType dtype);
    NodeId add_scalar(const Scalar& scalar, DType dtype);
    void add_array(Storage& storage, DType dtype, const View& view);

    const FusionPlan& plan_;
    SmallVector<Node, 16> nodes_;
    SmallVector<NodeId, 8> outputs_;
    SmallVector<NodeId, 16> node_of_use_;
    SmallVector<KernelArg, 16> args_;
    SmallVector<SharedScalar, 1> shared_scalars_;
    /// The arguments point to these, so their capacity is reserved.
    std::vector<Array> arrays_;
    std::size_t target_count_ = 0;
};

}  // namespace anycl::engine
