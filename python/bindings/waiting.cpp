#include "waiting.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/unfinished_work.hpp"

namespace anycl::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// On a CPU, a wait that is shorter than this costs no thread.
constexpr auto polling_time = 100us;
constexpr auto signal_interval = 20ms;

[[noreturn]] void sleep_for_ever() {
    while (true) std::this_thread::sleep_for(24h);
}

bool has_ended(const Event& event) {
    cl_int status = CL_COMPLETE;
    ANYCL_CALL(clGetEventInfo)
        .attempt(event.raw(), cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}, sizeof status,
                 &status, nullptr);
    return status <= CL_COMPLETE;
}

/// Returns a null queue for a user event.
Queue queue_of(const Event& event) {
    const auto raw = runtime::if_known([&] { return event.info<CL_EVENT_COMMAND_QUEUE>(); });
    return {raw.value_or(nullptr), Ownership::retain};
}

/// Polling takes no core from a GPU, and a thread's wake-up would outlast many of its kernels.
bool is_on_gpu(const Queue& queue) {
    const auto type = runtime::if_known([&] { return queue.device().info<CL_DEVICE_TYPE>(); });
    return (type.value_or(CL_DEVICE_TYPE_CPU) & CL_DEVICE_TYPE_CPU) == 0;
}

bool ends_soon(const Event& event, Clock::time_point start) {
    // This test also guards the query after it, since a finished command's queue may be gone.
    if (has_ended(event)) return true;
    const Queue queue = queue_of(event);
    // Unlike a wait, asking for a status need not send the command to the device.
    if (queue) ANYCL_CALL(clFlush).attempt(runtime::handle_of(queue));
    const bool has_own_core = queue && is_on_gpu(queue);
    const auto deadline = start + (has_own_core ? signal_interval : polling_time);
    while (!has_ended(event)) {
        if (Clock::now() > deadline) return false;
        if (!has_own_core) std::this_thread::yield();
    }
    return true;
}

bool end_soon(std::span<const Event> events) {
    return std::ranges::all_of(
        events, [start = Clock::now()](const Event& event) { return ends_soon(event, start); });
}

/// No signal ends a driver's wait, so a long one runs on a thread that can be left behind. Events'
/// callbacks would need no thread, but some drivers call them late, or work only while one waits.
void block_until(std::span<const Event> events, std::function<void()> block) {
    std::future<void> result;
    {
        const WithoutGil released;
        if (end_soon(events)) {
            block();
            return;
        }
        std::packaged_task<void()> task(std::move(block));
        result = task.get_future();
        std::thread(std::move(task)).detach();
    }
    while (without_gil([&] { return result.wait_for(signal_interval); }) !=
           std::future_status::ready) {
        if (PyErr_CheckSignals() == 0) continue;
        runtime::shorten_exit_wait();
        throw nb::python_error();
    }
    result.get();
}

/// The runtime::enqueue_count of the last command that this thread has enqueued and waited for.
thread_local std::uint64_t awaited_count = 0;

void note_awaited(std::span<const Event> events) {
    const auto is_last = [](const Event& each) {
        return each.raw() == runtime::last_enqueue.event;
    };
    if (std::ranges::any_of(events, is_last)) awaited_count = runtime::last_enqueue.count;
}

/// Whether all that this library has enqueued on the queue is known to have ended.
bool is_idle(const Queue& queue) {
    return queue.raw() == runtime::last_enqueue.queue && awaited_count == runtime::enqueue_count &&
           (queue.info<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

}  // namespace

WithoutGil::~WithoutGil() {
    if (was_running_ && !Py_IsInitialized()) sleep_for_ever();
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // Python ends a thread that was already waiting for the GIL by unwinding it.
        sleep_for_ever();
    }
}

void wait_for_events(const std::vector<Event>& events) {
    block_until(events, [events] { wait(events); });
    note_awaited(events);
    drop_kept();
}

void finish(const Queue& queue) {
    // The marker, which lets Ctrl-C end the wait, costs a round trip to the device. An idle queue
    // needs none. If other code has used its handle, finish() still waits for that code's commands.
    if (is_idle(queue)) {
        without_gil([&] { queue.finish(); });
        drop_kept();
        return;
    }
    const Event marker = queue.marker();
    without_gil([&] { queue.flush(); });
    block_until({&marker, 1}, [queue] { queue.finish(); });
    note_awaited({&marker, 1});
    drop_kept();
}

}  // namespace anycl::python
