#pragma once

#include <atomic>
#include <cstdint>

namespace anycl::dispatch {

/// Like std::call_once, for work that loads foreign code. Where that would deadlock, this returns.
class Once {
public:
    /// True once `work` has finished. False, at once, for a call that the work itself is waiting
    /// for: from its own thread, or from a thread of the driver that is starting.
    bool run(void (*work)()) { return done_.load(std::memory_order_acquire) || run_or_wait(work); }

private:
    bool run_or_wait(void (*work)());

    std::atomic<bool> done_{false};
    /// Who does the work. The process counts because a fork leaves the worker behind.
    std::atomic<std::int64_t> process_{0};
    std::atomic<std::size_t> thread_{0};
};

}  // namespace anycl::dispatch
