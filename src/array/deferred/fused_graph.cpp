#include "array/deferred/fused_graph.hpp"

namespace anycl::engine {

FusedGraph::FusedGraph(const FusionPlan& plan) : plan_(plan) {
    std::size_t loads = 0;
    for (std::uint32_t use = 0; use < plan.use_count(); ++use) {
        node_of_use_.push_back(no_node);
        loads += plan.use(use).first_operand == FusionPlan::none ? 1 : 0;
    }
    arrays_.reserve(loads + 2 * plan.outputs().size());
    for (const std::uint32_t use : plan.outputs()) outputs_.push_back(output_of(use));
}

void FusedGraph::add_target(Storage& storage, const View& view) {
    add_array(storage, nodes_[outputs_[target_count_++]].dtype, view);
}

/// Elements that are only moved go as bits. That keeps each bit, even of a boolean that is neither
/// 0 nor 1, and lets all types of one size share a kernel.
NodeId FusedGraph::output_of(std::uint32_t use) {
    const Use* source = &plan_.use(use);
    const DType bits = bits_of(source->dtype);
    while (source->first_operand != FusionPlan::none) {
        const PendingOp& op = *source->storage->pending().producer;
        if (!op.is_move()) return node_of(use);
        if (op.operands().empty())
            return add_scalar(op.scalars[0], bits.kind() == Kind::record ? op.dtype() : bits);
        source = &plan_.use(plan_.operand_of(*source, 0));
    }
    return add_load(*source, bits);
}

NodeId FusedGraph::node_of(std::uint32_t index) {
    if (node_of_use_[index] != no_node) return node_of_use_[index];
    const Use& use = plan_.use(index);
    if (use.first_operand == FusionPlan::none)
        return node_of_use_[index] = add_load(use, use.dtype);

    const PendingOp& op = *use.storage->pending().producer;
    SmallVector<NodeId, 8> renamed;
    std::size_t next_operand = 0;
    std::size_t next_scalar = 0;
    for (Node node : op.nodes) {
        for (NodeId& operand : node.operands) {
            if (operand != no_node) operand = renamed[operand];
        }
        if (node.kind == Node::Kind::array) {
            renamed.push_back(node_of(plan_.operand_of(use, next_operand++)));
        } else if (node.kind == Node::Kind::scalar) {
            renamed.push_back(add_scalar(op.scalars[next_scalar++], node.dtype));
        } else {
            renamed.push_back(add(node));
        }
    }
    return node_of_use_[index] = renamed[op.result_node];
}

NodeId FusedGraph::add(const Node& node) {
    nodes_.push_back(node);
    return static_cast<NodeId>(nodes_.size() - 1);
}

NodeId FusedGraph::add_load(const Use& use, DType dtype) {
    add_array(*use.storage, dtype, use.view);
    return add({Node::Kind::array, dtype});
}

NodeId FusedGraph::add_scalar(const Scalar& scalar, DType dtype) {
    const Node node{Node::Kind::scalar, dtype};
    if (plan_.shares_scalars()) {
        for (const auto& [known, id] : shared_scalars_) {
            if (nodes_[id] == node && have_same_bits(*known, scalar)) return id;
        }
        shared_scalars_.push_back({&scalar, static_cast<NodeId>(nodes_.size())});
    }
    args_.push_back(scalar);
    return add(node);
}

void FusedGraph::add_array(Storage& storage, DType dtype, const View& view) {
    const PendingOp& root = plan_.root();
    KernelArg arg(arrays_.emplace_back(root.placement, borrow(storage), root.shape, dtype,
                                       view.offset, view.strides));
    if (!view.shifts.empty()) arg.shifts = &view.shifts;
    args_.push_back(arg);
}

}  // namespace anycl::engine
