// Emulates event callbacks. A thread polls, since waiting for one event would delay the others.
#include <algorithm>
#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "dispatch/emulation/bodies.hpp"
#include "os/self.hpp"

namespace anycl::dispatch::emulation {
namespace {

constexpr std::chrono::microseconds shortest_pause{20};
constexpr std::chrono::microseconds longest_pause{1000};

struct Callback {
    Owned<cl_event> event;
    cl_int awaited_status;
    void(CL_CALLBACK* notify)(cl_event, cl_int, void*);
    void* data;
};

/// Statuses count down to CL_COMPLETE, and errors lie below it.
bool fire_if_due(const Callback& callback) {
    cl_event event = callback.event.get();
    const cl_int status = find_info<cl_int>(route_of(event)->calls.clGetEventInfo, event,
                                            CL_EVENT_COMMAND_EXECUTION_STATUS)
                              .value_or(CL_OUT_OF_RESOURCES);
    if (status > callback.awaited_status) return false;
    callback.notify(event, status < CL_COMPLETE ? status : callback.awaited_status, callback.data);
    return true;
}

/// The polling thread lives only while a callback is pending. It only queries and releases events,
/// as an OpenCL 1.0 driver's queues need not be thread-safe.
class CallbackPoller {
public:
    void add(Callback callback) {
        std::list<Callback> added;
        added.push_back(std::move(callback));
        const std::scoped_lock lock(mutex_);
        if (polling_in_ != os::process_id()) {
            std::thread([this] { watch(); }).detach();
            polling_in_ = os::process_id();
        }
        arrivals_.splice(arrivals_.end(), added);
    }

private:
    void watch() {
        std::list<Callback> pending;
        auto pause = shortest_pause;
        while (collect(pending)) {
            const bool has_fired = pending.remove_if(fire_if_due) > 0;
            pause = has_fired ? shortest_pause : std::min(2 * pause, longest_pause);
            std::this_thread::sleep_for(pause);
        }
    }

    /// Moves the new callbacks to `pending`. Returns false, and marks the thread as ended, if none
    /// is left.
    bool collect(std::list<Callback>& pending) {
        const std::scoped_lock lock(mutex_);
        pending.splice(pending.end(), arrivals_);
        if (pending.empty()) polling_in_.reset();
        return !pending.empty();
    }

    std::mutex mutex_;
    std::list<Callback> arrivals_;
    /// The process in which the thread runs. A forked child needs a thread of its own.
    std::optional<std::int64_t> polling_in_;
};

}  // namespace

cl_int set_event_callback(const Route& route, cl_event event, cl_int status,
                          void(CL_CALLBACK* notify)(cl_event, cl_int, void*), void* data) {
    const auto& calls = route.calls;
    const auto queue = info<cl_command_queue>(calls.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    require(notify != nullptr, CL_INVALID_VALUE);
    require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE,
            CL_INVALID_VALUE);
    // Polling alone would never start the command. A command that has started may outlive its
    // queue, so the queue is flushed only before that.
    const auto now = info<cl_int>(calls.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (queue && now == CL_QUEUED) calls.clFlush(queue);
    auto& poller = never_destroyed<CallbackPoller>();
    check(calls.clRetainEvent(event));
    poller.add({Owned<cl_event>(event), status, notify, data});
    return CL_SUCCESS;
}

}  // namespace anycl::dispatch::emulation
