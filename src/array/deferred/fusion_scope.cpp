#include "array/deferred/fusion_scope.hpp"

#include <algorithm>

#include "array/deferred/scheduler.hpp"

namespace anycl::engine {
namespace {

thread_local FusionScope* current_scope = nullptr;

/// Calls `compute` in a scope, and leaves none of the scope's ops pending, even if it throws.
template <typename Compute>
auto in_scope(bool takes_all, const Compute& compute) {
    FusionScope scope(takes_all);
    try {
        auto result = compute();
        scope.enqueue_adopted();
        return result;
    } catch (...) {
        scope.enqueue_adopted();
        throw;
    }
}

/// Whether the array is all of a result that the current scope has made, and can be handed out.
bool is_new(const Array& array) {
    const PendingWork::Lock lock(array.storage()->context_state().pending_work);
    const PendingOp* op = array.storage()->pending().producer.get();
    if (!op || op->fusing_thread != std::this_thread::get_id() || op->is_in_place) return false;
    return op->kind == PendingOp::Kind::reduction ||
           (array.placement().state().uses_pool() && op->shape == array.shape() &&
            op->target == View(array, array.shape()));
}

/// Inside a scope, copy() would leave a user's allocator out.
Array new_copy(const Array& array, const Shape& shape) {
    const Array values = array.broadcast_to(shape);
    Array copy = values.copy();
    if (copy.placement().state().uses_pool() || copy.size() == 0) return copy;
    Array allocated =
        allocate_in_scope(copy.placement(), shape, copy.dtype()).as_strided(shape, copy.strides());
    const PendingWork::Lock lock(copy.storage()->context_state().pending_work);
    if (!copy.storage()->pending().producer) {
        if (copy.storage()->is_lent()) return copy;
        allocated.assign(copy);
    } else {
        allocated.storage()->take_pending_contents_of(*copy.storage());
    }
    return allocated;
}

std::vector<Array> as_new_arrays(std::vector<Array> results) {
    Shape shape;
    for (const Array& result : results) shape = broadcast_shapes(shape, result.shape());
    for (auto result = results.begin(); result != results.end(); ++result) {
        const bool is_repeated =
            std::ranges::count(results.begin(), result, result->storage(), &Array::storage) > 0;
        if (is_repeated || result->shape() != shape || !is_new(*result))
            *result = new_copy(*result, shape);
    }
    return results;
}

void enqueue_results(const std::vector<Array>& results) {
    if (results.empty()) return;
    ContextState& context_state = results[0].storage()->context_state();
    {
        const PendingWork::Lock lock(context_state.pending_work);
        std::vector<PendingOp*> maps;
        for (const Array& result : results) {
            if (&result.storage()->context_state() != &context_state) continue;
            PendingOp* op = result.storage()->pending().producer.get();
            if (op && op->kind == PendingOp::Kind::map &&
                (maps.empty() || &op->stream() == &maps[0]->stream()))
                maps.push_back(op);
        }
        if (maps.size() > 1) materialize_together(maps);
    }
    for (const Array& result : results) {
        const PendingWork::Lock lock(result.storage()->context_state().pending_work);
        materialize(*result.storage());
    }
}

}  // namespace

Array allocate_in_scope(const Placement& placement, const Shape& shape, DType dtype) {
    const runtime::KeepDeferred keep_deferred;
    return {placement, shape, dtype};
}

Array keep_fused(const std::function<Array()>& compute) {
    return current_scope ? compute() : in_scope(false, compute);
}

std::vector<Array> run_fused(const std::function<std::vector<Array>()>& compute) {
    if (current_scope) return as_new_arrays(compute());
    return in_scope(true, [&] {
        std::vector<Array> results = as_new_arrays(compute());
        enqueue_results(results);
        return results;
    });
}

FusionScope* FusionScope::current() { return current_scope; }

FusionScope::FusionScope(bool takes_all) : takes_all_(takes_all) { current_scope = this; }

FusionScope::~FusionScope() { current_scope = nullptr; }

void FusionScope::note_side_effect() {
    if (current_scope) current_scope->has_side_effects_ = true;
}

void FusionScope::adopt(PendingOp& op) {
    op.fusing_thread = std::this_thread::get_id();
    const auto& context_state = op.placement.state().context_state();
    if (std::ranges::count(contexts_, context_state) == 0) contexts_.push_back(context_state);
}

void FusionScope::enqueue_adopted() {
    for (const auto& context_state : contexts_) {
        const PendingWork::Lock lock(context_state->pending_work);
        enqueue_pending(*context_state, [](const PendingOp& op) {
            return op.fusing_thread == std::this_thread::get_id();
        });
    }
}

}  // namespace anycl::engine
