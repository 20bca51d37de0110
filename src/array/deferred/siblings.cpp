#include "array/deferred/siblings.hpp"

#include <algorithm>

namespace anycl::engine {
namespace {

constexpr std::size_t max_sibling_maps = 7;
constexpr std::size_t max_sibling_reductions = max_reduce_outputs - 1;

/// Sets whether the op needs no other kernel first, and whether it shares work with this one. The
/// earlier ops have been classified.
void classify(PendingOp& op, const FusionPlan& plan) {
    const PendingOp& root = plan.root();
    op.is_related = !op.is_launching && plan.find(*op.result);
    op.is_ready = op.is_related;
    if (op.is_related || op.is_launching || op.kind == PendingOp::Kind::update ||
        &op.stream() != &root.stream() || op.shape != root.shape)
        return;
    op.is_ready = std::ranges::all_of(op.inputs(), [&](const PendingInput& input) {
        const PendingOp* producer = input.producer();
        if (!producer) {
            // A small input, such as a 0-d factor, is no reason to join two kernels.
            op.is_related |= plan.find(input.storage()) &&
                             input.storage().size() >= root.shape.product() * input.dtype.size();
            return !input.storage().pending().failure;
        }
        op.is_related |= producer->is_related;
        return producer->is_ready && producer->kind == PendingOp::Kind::map &&
               producer->shape == op.shape && producer->target == input.view;
    });
}

}  // namespace

std::vector<PendingOp*> find_siblings(const FusionPlan& plan) {
    const PendingOp& root = plan.root();
    const auto is_shared = [&](const FusionPlan::Value& value) {
        return plan.is_read_later(*value.storage);
    };
    if (root.kind == PendingOp::Kind::update || std::ranges::none_of(plan.values(), is_shared))
        return {};

    const bool is_reduction = root.kind == PendingOp::Kind::reduction;
    const std::size_t limit = is_reduction ? max_sibling_reductions : max_sibling_maps;
    std::vector<PendingOp*> siblings;
    bool has_large_temporary = false;
    const PendingWork& work = root.result->context_state().pending_work;
    for (PendingOp* op = work.first(); op && siblings.size() < limit; op = op->later) {
        classify(*op, plan);
        if (op->kind != root.kind || !op->is_ready || !op->is_related || plan.find(*op->result))
            continue;
        if (is_reduction ? !root.reduction->can_share_kernel_with(*op->reduction)
                         : !plan.is_wanted(*op->result))
            continue;
        // Temporaries that are computed early would pile up.
        if (op->is_temporary && op->result->size() >= large_bytes &&
            std::exchange(has_large_temporary, true))
            continue;
        siblings.push_back(op);
    }
    return siblings;
}

std::vector<PendingOp*> run_of_updates(PendingOp& latest) {
    std::vector<PendingOp*> run;
    for (PendingOp* op = &latest; op && run.size() <= max_sibling_maps;
         op = op->base().producer()) {
        if (op->kind != PendingOp::Kind::update || op->is_launching || op->shape != latest.shape ||
            &op->stream() != &latest.stream() || (op != &latest && is_held(*op->result)))
            break;
        const std::int64_t item_size = op->dtype().size();
        const auto intersects = [&](const PendingOp* later) {
            const bool is_same = op->target == later->target && op->dtype() == later->dtype();
            return !is_same && may_intersect(op->shape, op->target, item_size, later->target,
                                             later->dtype().size());
        };
        if (!op->target.is_nested(op->shape, item_size) || std::ranges::any_of(run, intersects))
            break;
        run.push_back(op);
    }
    if (run.empty()) run.push_back(&latest);
    return run;
}

}  // namespace anycl::engine
