// Enqueues pending ops when something needs them. The caller holds the PendingWork::Lock.
//
// If contents are asked for and cannot be computed, the error goes to the caller, and the op stays
// pending for another try. If an op has to run for another reason, its storage keeps the error.
#pragma once

#include <functional>
#include <span>

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

/// Enqueues what computes the storage's contents, or throws.
void materialize(Storage& storage, FusionPolicy policy = {});
/// Enqueues these maps of one shape as one kernel, if that can be done.
void materialize_together(std::span<PendingOp* const> maps);

/// Enqueues the pending ops that must precede a command with this access to the storage.
void prepare_access(Storage& storage, Access access);

/// These enqueue the pending ops of a context for which `is_chosen` holds, and what they need. They
/// return whether all of these ops could be enqueued.
bool enqueue_pending(ContextState& context_state,
                     const std::function<bool(const PendingOp&)>& is_chosen);
bool enqueue_pending(ContextState& context_state);
bool enqueue_pending(const Stream& stream);

}  // namespace anycl::engine
