#include "array/deferred/limits.hpp"

#include <algorithm>

#include "array/deferred/scheduler.hpp"
#include "runtime/pool.hpp"

namespace anycl::engine {
namespace {

/// A queue's ops are enqueued at the upper limit, and from the lower one on where they were before.
constexpr std::int64_t min_backlog = 64;
constexpr std::int64_t max_backlog = 192;

/// The number of ops bounds what smaller arrays add up to.
constexpr std::int64_t min_checked_bytes = 64 << 10;
/// Pending ops may keep this much, or one array of the new one's size up to a share of the device.
constexpr std::int64_t always_kept_bytes = 16 << 20;
constexpr std::int64_t kept_share = 16;

/// Returns how much more memory is in use than if the pending ops had run.
std::int64_t kept_bytes(const PendingWork& work) {
    std::int64_t bytes = 0;
    for (const PendingOp* op = work.first(); op; op = op->later) {
        if (op->is_launching) continue;
        if (is_held(*op->result) && !op->result->has_memory()) bytes -= op->result->size();
        for (const PendingInput& input : op->inputs()) {
            const Storage& storage = input.storage();
            const bool is_counted_here = storage.pending().first_reader == &input;
            if (is_counted_here && storage.has_memory() && !is_held(storage))
                bytes += storage.size();
        }
    }
    return bytes;
}

}  // namespace

bool Backlog::is_full_before(std::uint8_t code) {
    history_ = history_ << 8 | code;
    if (op_count < min_backlog) return false;
    if (std::ranges::count(histories_at_cuts_, history_) > 0) return true;
    if (op_count < max_backlog) return false;
    histories_at_cuts_[cut_count_++ % histories_at_cuts_.size()] = history_;
    return true;
}

bool release_kept_memory(ContextState& context_state, std::int64_t allowed_bytes) {
    if (runtime::deferring_contexts == 0 || runtime::KeepDeferred::is_active()) return false;
    const PendingWork::Lock lock(context_state.pending_work);
    if (kept_bytes(context_state.pending_work) <= allowed_bytes) return false;
    enqueue_pending(context_state);
    return true;
}

std::shared_ptr<Storage> allocate_storage(const Stream& stream, std::int64_t size) {
    ContextState& context_state = *stream.device_state().context_state;
    if (size >= min_checked_bytes) {
        const std::int64_t share = stream.traits().global_memory / kept_share;
        release_kept_memory(context_state, std::max(always_kept_bytes, std::min(size, share)));
    }
    try {
        return std::make_shared<Storage>(stream, size);
    } catch (const Error& error) {
        if (!runtime::is_out_of_memory(error.code()) || !release_kept_memory(context_state)) throw;
    }
    return std::make_shared<Storage>(stream, size);
}

}  // namespace anycl::engine
