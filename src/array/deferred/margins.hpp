// A stencil updates a box that leaves only thin margins of its array. Treating the margins apart
// then saves a pass through the whole array.
#pragma once

#include "array/deferred/pending_op.hpp"

namespace anycl::engine {

/// Whether an update sets most of a large storage, in rows that follow one another.
bool is_large_box(const PendingOp& update);

/// Copies the margins of such a box from the update's base to its result, which must have memory.
void copy_margins(const PendingOp& update);

/// Whether the update's base is a pending fill or plain copy, of which only the margins are needed,
/// as in `v = u.copy(); v[1:-1] = u[2:] + u[:-2]`.
bool needs_only_margins(const PendingOp& update);

/// Launches that fill or copy for the margins alone, and retires it. Its input must be in memory.
void launch_margins_of_base(const PendingOp& update);

}  // namespace anycl::engine
