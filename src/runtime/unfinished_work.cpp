#include "runtime/unfinished_work.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "os/self.hpp"
#include "runtime/background.hpp"
#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"

namespace anycl::runtime {
namespace {

/// This is enough for several builds, while an endless kernel or an unset user event cannot stop an
/// exit.
std::atomic<int> longest_wait_ms = 10000;

/// The queue of the last launch, which note_launch() need not examine again.
std::atomic<cl_command_queue> last_noted = nullptr;

std::atomic<int> builds_in_progress = 0;

struct WatchedQueues {
    using Map = std::unordered_map<cl_command_queue, Queue>;

    /// No queue may be released under this lock, since note_queue_release() takes it too.
    std::mutex mutex;
    Map queues;

    static WatchedQueues& instance() {
        static auto& watched = *new WatchedQueues;
        return watched;
    }
};

cl_uint references_to(const Queue& queue) {
    cl_uint count = 1;
    dispatch::calls.clGetCommandQueueInfo(handle_of(queue), CL_QUEUE_REFERENCE_COUNT, sizeof count,
                                          &count, nullptr);
    return count;
}

bool runs_in_process(const Queue& queue) {
    const auto type = if_known([&] { return queue.device().info<CL_DEVICE_TYPE>(); }).value_or(0);
    return (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
}

void wait_for_unfinished_work() {
    if (dispatch::is_forked_after_startup()) return;
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(longest_wait_ms);
    stop_background_thread(deadline);
    while (builds_in_progress > 0 && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    // Nothing can observe deferred work any more.
    const KeepDeferred keep_deferred;
    WatchedQueues::Map queues;
    {
        auto& watched = WatchedQueues::instance();
        const std::scoped_lock lock(watched.mutex);
        queues.swap(watched.queues);
    }
    for (auto& [raw, queue] : queues) {
        if_known([&] {
            const Event end = queue.marker();
            queue.flush();
            while (end.status() > CL_COMPLETE && std::chrono::steady_clock::now() < deadline)
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            return true;
        });
        // A driver may block in the last release of a queue that is still busy.
        std::ignore = queue.detach();
    }
}

// The handler is also registered at load time, for programs that launch only from other threads.
std::atomic<bool> waits_at_exit = os::before_exit(wait_for_unfinished_work);

}  // namespace

bool wait_for_unfinished_work_at_exit() {
    if (os::before_exit(wait_for_unfinished_work)) waits_at_exit = true;
    return waits_at_exit;
}

void note_launch(const Queue& queue) {
    if (last_noted.load(std::memory_order_relaxed) == handle_of(queue)) return;
    last_noted.store(handle_of(queue), std::memory_order_relaxed);
    if (!runs_in_process(queue)) return;
    wait_for_unfinished_work_at_exit();

    auto& watched = WatchedQueues::instance();
    const std::scoped_lock lock(watched.mutex);
    watched.queues.try_emplace(handle_of(queue), queue);
}

BuildInProgress::BuildInProgress() {
    wait_for_unfinished_work_at_exit();
    ++builds_in_progress;
}

BuildInProgress::~BuildInProgress() { --builds_in_progress; }

void note_queue_release() noexcept {
    // A new queue may get the released one's address.
    last_noted.store(nullptr, std::memory_order_relaxed);

    // Every queue is looked at, as an event may have outlived the program's last reference.
    WatchedQueues::Map::node_type abandoned;
    auto& [mutex, queues] = WatchedQueues::instance();
    const std::scoped_lock lock(mutex);
    const auto found = std::ranges::find_if(
        queues, [](const auto& entry) { return references_to(entry.second) == 1; });
    // Releasing that queue calls this function again, which finds the next one.
    if (found != queues.end()) abandoned = queues.extract(found);
}

void shorten_exit_wait() { longest_wait_ms = 500; }

bool is_last_reference(const Queue& queue) {
    auto& watched = WatchedQueues::instance();
    const std::scoped_lock lock(watched.mutex);
    return references_to(queue) == 1 + watched.queues.count(handle_of(queue));
}

}  // namespace anycl::runtime
