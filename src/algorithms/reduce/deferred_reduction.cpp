#include "algorithms/reduce/deferred_reduction.hpp"

#include "array/deferred/fusion_scope.hpp"
#include "array/expression/evaluation.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
namespace {

class DeferredReduction final : public PendingReduction {
public:
    DeferredReduction(const TypedReduction& reduction, const Array& operand,
                      const ReducedShape& shapes, double ddof)
        : reduction_(reduction),
          strides_(operand.strides()),
          item_size_(operand.dtype().size()),
          axes_(shapes.axes),
          kept_(shapes.kept),
          ddof_(ddof) {}

    bool can_share_kernel_with(const PendingReduction& sibling) const override {
        const DeferredReduction& other = from(sibling);
        return axes_ == other.axes_ && strides_ == other.strides_ &&
               item_size_ == other.item_size_ &&
               reduction_.finds_position() == other.reduction_.finds_position();
    }

    bool launch(std::span<const Node> nodes, std::span<const KernelArg> inputs,
                std::span<const Output> outputs) const override {
        const PendingOp& first = *outputs[0].op;
        std::array<std::optional<Array>, max_reduce_outputs> results;
        SmallList<ReduceOutput, max_reduce_outputs> reduced;
        for (const auto& [op, node] : outputs) {
            const DeferredReduction& each = from(*op->reduction);
            const DType dtype = each.reduction_.result_type();
            const Array& result =
                results.at(reduced.size())
                    .emplace(first.placement, borrow(*op->result), each.kept_, dtype, 0,
                             contiguous_strides(each.kept_, dtype.size()));
            reduced.push_back({each.reduction_, node, &result, each.ddof_});
        }
        return launch_reductions(nodes, inputs, first.placement, first.shape, strides_, axes_,
                                 reduced,
                                 first.is_requested() ? BuildTime::now : BuildTime::when_repaid);
    }

private:
    static const DeferredReduction& from(const PendingReduction& reduction) {
        // NOLINTNEXTLINE(*-static-cast-downcast): nothing else derives from PendingReduction
        return static_cast<const DeferredReduction&>(reduction);
    }

    TypedReduction reduction_;
    /// The operand's strides decide the order of operations, even if it is never stored.
    Strides strides_;
    std::int64_t item_size_;
    AxisSet axes_;
    Shape kept_;
    double ddof_;
};

}  // namespace

Array reduce_array(ReduceOp op, const Array& array, const ReduceOptions& options, double ddof) {
    const Placement& placement = array.placement();
    const TypedReduction reduction(op, array.dtype(), options.dtype, device_state_of(placement));
    const ReducedShape shapes = reduction.shape_for(array.shape(), options);
    const DType dtype = reduction.result_type();
    if (auto deferred = defer_reduction(
            array, std::make_unique<DeferredReduction>(reduction, array, shapes, ddof),
            shapes.result, dtype))
        return std::move(*deferred);

    const Array result(placement, shapes.kept, dtype);
    launch_reduction(array, placement, shapes.axes, {reduction, 0, &result, ddof});
    return shapes.result.size() == shapes.kept.size() ? result : result.reshape(shapes.result);
}

Array reduce_expression(ReduceOp op, ExprGraph& graph, const ExprGraph::Value& value,
                        const ReduceOptions& options, double ddof) {
    return keep_fused(
        [&] { return reduce_array(op, evaluate_to_array(graph, value), options, ddof); });
}

}  // namespace anycl::engine
