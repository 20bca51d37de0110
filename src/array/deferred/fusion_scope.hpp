// Fusion on request. Inside a scope, operations wait even where they otherwise could not: on lent
// memory, on a profiling queue, or with ANYCL_FUSION=0. The scope enqueues them at its end.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "array/deferred/pending_op.hpp"

namespace anycl::engine {

/// Calls `compute`, whose operations stay fused whether or not they can wait after it returns.
Array keep_fused(const std::function<Array()>& compute);

/// Calls `compute`, and enqueues its results at once, as one kernel if they can be. It returns them
/// as new arrays, of the shape that they all broadcast to.
std::vector<Array> run_fused(const std::function<std::vector<Array>()>& compute);

/// Gets a result from a user's allocator, whose commands on the queue must not split the kernel.
Array allocate_in_scope(const Placement& placement, const Shape& shape, DType dtype);

class FusionScope {
public:
    /// Returns the calling thread's outermost scope, or null.
    static FusionScope* current();

    explicit FusionScope(bool takes_all);
    FusionScope(const FusionScope&) = delete;
    FusionScope& operator=(const FusionScope&) = delete;
    ~FusionScope();

    /// Whether the scope also takes the ops that could have waited anyway.
    bool takes_all() const { return takes_all_; }
    /// Whether the thread has done more in the scope than to compute new arrays.
    bool has_side_effects() const { return has_side_effects_; }
    static void note_side_effect();
    void adopt(PendingOp& op);
    /// Enqueues the adopted ops that are still needed.
    void enqueue_adopted();

private:
    bool takes_all_;
    bool has_side_effects_ = false;
    std::vector<std::shared_ptr<ContextState>> contexts_;
};

}  // namespace anycl::engine
