#pragma once

#include <atomic>
#include <cstdint>

namespace anycl::dispatch {

/// Like std::call_once, for work that loads foreign code, but it returns where that would deadlock.
class Once {
public:
    /// Returns true once `work` has finished. Returns false at once if the work itself is waiting
    /// for the caller, which is then the work's own thread or a thread of the driver that is
    /// starting.
    bool run(void (*work)()) { return done_.load(std::memory_order_acquire) || run_or_wait(work); }

private:
    bool run_or_wait(void (*work)());

    std::atomic<bool> done_{false};
    /// The process and thread that do the work. A forked child lacks the thread, so the process
    /// counts.
    std::atomic<std::int64_t> process_{0};
    std::atomic<std::size_t> thread_{0};
};

}  // namespace anycl::dispatch
