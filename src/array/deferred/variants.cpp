#include "array/deferred/variants.hpp"

#include <algorithm>
#include <bit>

#include "array/deferred/fused_graph.hpp"
#include "array/expression/lowering.hpp"

namespace anycl::engine {
namespace {

/// Fewer ops than this can be put together in few ways.
constexpr std::size_t min_long_graph = 12;
/// A regular loop has a first part, a few middle ones and a last one.
constexpr std::int64_t max_variants = 6;

/// A collision of these hashes only decides whether to fuse, and cannot change a value.
struct Hashes {
    explicit Hashes(const FusionPlan& plan) {
        std::uint64_t kinds = 0;
        for (std::uint32_t index = 0; index < plan.use_count(); ++index) {
            const FusionPlan::Use& use = plan.use(index);
            if (use.first_operand == FusionPlan::none) continue;
            const PendingOp& op = *use.storage->pending().producer;
            const Node& node = op.nodes[op.result_node];
            const auto kind = static_cast<std::uint64_t>(node.operation) * 37 + node.dtype.code();
            kinds |= std::uint64_t{1} << kind % 61;
            graph = hash_combine(graph, kind);
            for (std::size_t operand = 0; operand < op.operands().size(); ++operand)
                graph = hash_combine(graph, plan.operand_of(use, operand));
        }
        family = hash_combine(
            kinds, std::bit_width(static_cast<std::uint64_t>(plan.root().shape.product())));
    }

    std::uint64_t graph = 0;
    /// This stands for the kinds of operations, in whatever order and number, and the rough size.
    std::uint64_t family = 0;
};

bool is_interpreted(const FusionPlan& plan) {
    const FusedGraph graph(plan);
    return starts_interpreted(graph.nodes(), graph.outputs(), plan.root().stream(),
                              plan.root().shape.product());
}

}  // namespace

bool is_one_variant_too_many(const FusionPlan& plan) {
    if (plan.values().size() < min_long_graph || plan.root().is_requested()) return false;
    PendingWork& work = plan.root().result->context_state().pending_work;
    const Hashes hashes(plan);
    if (work.long_graphs.find(hashes.graph)) return false;
    work.long_graphs.insert(hashes.graph, true);
    std::int64_t& variants = work.variants_in_family.insert(hashes.family, 0);
    return ++variants > max_variants && !is_interpreted(plan);
}

}  // namespace anycl::engine
