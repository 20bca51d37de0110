// The array engine defers work. A program must still find that work on the queue before any command
// of its own, so Queue::raw() and each launch of a kernel first have it enqueued.
#pragma once

#include <atomic>

#include <anycl/handle.hpp>

namespace anycl::runtime {

/// The number of contexts that have deferred work.
inline std::atomic<int> deferring_contexts = 0;
/// The array engine sets this hook to the function that enqueues a queue's deferred work.
inline std::atomic<void (*)(cl_command_queue)> deferred_work_hook = nullptr;

/// While one of these lives, the calling thread's commands leave deferred work alone. The engine's
/// own commands need that, since they have their inputs computed already.
class KeepDeferred {
public:
    KeepDeferred() { ++depth_; }
    KeepDeferred(const KeepDeferred&) = delete;
    KeepDeferred& operator=(const KeepDeferred&) = delete;
    ~KeepDeferred() { --depth_; }

    static bool is_active() { return depth_ > 0; }

private:
    static inline thread_local int depth_ = 0;
};

/// This may build kernels, so the caller must hold no lock.
inline void enqueue_deferred_work(cl_command_queue queue) {
    if (deferring_contexts.load() > 0 && !KeepDeferred::is_active())
        deferred_work_hook.load()(queue);
}

/// Returns the driver's handle. Unlike Queue::raw(), this enqueues nothing.
template <typename Raw, detail::Subject About>
Raw handle_of(const Handle<Raw, About>& object) noexcept {
    return object.raw();
}

}  // namespace anycl::runtime
