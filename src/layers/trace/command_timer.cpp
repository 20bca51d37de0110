#include "layers/trace/command_timer.hpp"

#include <algorithm>

#include "layers/queries.hpp"

namespace anycl::layers::trace {
namespace {

using message::Clock;

/// A queue is polled for ended commands whenever it has gained this many.
constexpr std::size_t polling_interval = 16;
/// A command that the host times may wait for a user event from before the layer, and so for ever.
constexpr std::chrono::seconds host_timing_patience{2};

Nanoseconds device_time(cl_event event, cl_profiling_info query) {
    return static_cast<Nanoseconds>(info<cl_ulong>(below().clGetEventProfilingInfo, event, query));
}

void CL_CALLBACK collect_in_callback(cl_event, cl_int, void* timer) {
    static_cast<CommandTimer*>(timer)->collect();
}

}  // namespace

void CommandTimer::follow(cl_command_queue handle, cl_event event, message::Enqueued enqueued) {
    const auto queue = find_or_add(handle);
    const Command command{++command_count_, event, enqueued.call.begin, enqueued.call.end};
    const bool blocks = enqueued.call.blocks;
    enqueued.command = command.id;
    enqueued.queue = queue->facts.queue;
    sink_.send(std::move(enqueued));

    std::unique_lock lock(mutex_);
    queue->commands.push_back(command);
    const std::size_t count = queue->commands.size();
    lock.unlock();
    // A driver's callbacks may come 20 ms late, so the host's clock needs a wait for each command.
    if (queue->facts.clock != Clock::device && count == 1 && unset_user_events_ <= 0) {
        below().clFlush(handle);
        collect(*queue, host_timing_patience);
    } else if (blocks || count % polling_interval == 0 || queue->facts.clock != Clock::device) {
        collect(*queue, {});
    }
}

void CommandTimer::note(const Call& call) {
    if (call.succeeded() && call.slot == ANYCL_SLOT(clCreateUserEvent)) ++unset_user_events_;
    if (call.succeeded() && call.slot == ANYCL_SLOT(clSetUserEventStatus)) --unset_user_events_;
    // A new queue may have the address of a former one.
    if (call.signature().result.kind == ObjectKind::queue)
        remove(from_word<cl_command_queue>(call.result));
    // An event keeps its queue and its buffers alive on some drivers.
    const bool may_follow_work = call.action() == Action::wait ||
                                 call.slot == ANYCL_SLOT(clReleaseCommandQueue) ||
                                 call.slot == ANYCL_SLOT(clReleaseMemObject) ||
                                 call.slot == ANYCL_SLOT(clGetCommandQueueInfo);
    if (may_follow_work) collect();
    if (call.slot == ANYCL_SLOT(clReleaseCommandQueue))
        collect_by_callback(call.object<cl_command_queue>());
}

bool CommandTimer::collect(std::chrono::nanoseconds patience) {
    for (const auto& queue : busy_queues()) collect(*queue, patience);
    return busy_queues().empty();
}

/// The program may make no other call, and yet wait for its objects to be destroyed.
void CommandTimer::collect_by_callback(cl_command_queue handle) {
    const cl_event last = retain_pending(handle, 0, 1);
    if (!last) return;
    below().clSetEventCallback(last, CL_COMPLETE, collect_in_callback, this);
    below().clReleaseEvent(last);
}

std::vector<std::shared_ptr<CommandTimer::Queue>> CommandTimer::busy_queues() {
    std::vector<std::shared_ptr<Queue>> busy;
    const std::scoped_lock lock(mutex_);
    for (const auto& [handle, queue] : queues_) {
        if (!queue->commands.empty()) busy.push_back(queue);
    }
    return busy;
}

void CommandTimer::collect_most(cl_command_queue handle) {
    const auto queue = find(handle);
    if (!queue) return;
    // Mesa 22's clFinish does not wait for what was flushed, as the commands that the host times
    // are.
    const cl_event late = queue->facts.clock == Clock::device
                              ? retain_pending(handle, polling_interval, 0.875)
                              : retain_pending(handle, 0, 1);
    if (!late) return;
    below().clWaitForEvents(1, &late);
    below().clReleaseEvent(late);
    collect(*queue, {});
}

cl_event CommandTimer::retain_pending(cl_command_queue handle, std::size_t fewest,
                                      double position) {
    const auto queue = find(handle);
    std::unique_lock lock(mutex_);
    if (!queue || queue->is_being_collected || queue->commands.size() <= fewest) return nullptr;
    // This keeps other threads from releasing the event.
    queue->is_being_collected = true;
    const auto index =
        static_cast<std::size_t>(static_cast<double>(queue->commands.size() - 1) * position);
    const cl_event event = queue->commands[index].event;
    lock.unlock();
    below().clRetainEvent(event);
    lock.lock();
    queue->is_being_collected = false;
    return event;
}

void CommandTimer::forget() {
    std::unique_lock lock(mutex_);
    std::vector<cl_command_queue> handles;
    for (const auto& [handle, queue] : queues_) handles.push_back(handle);
    lock.unlock();
    for (const cl_command_queue handle : handles) remove(handle);
}

std::shared_ptr<CommandTimer::Queue> CommandTimer::find(cl_command_queue handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(handle);
    return found == queues_.end() ? nullptr : found->second;
}

std::shared_ptr<CommandTimer::Queue> CommandTimer::find_or_add(cl_command_queue handle) {
    if (auto known = find(handle)) return known;
    const auto flags =
        info<cl_bitfield>(below().clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
    const cl_device_id device = device_of(handle);
    auto queue = std::make_shared<Queue>();
    queue->facts = {.device = name_of(device), .is_in_order = is_in_order(handle)};
    if ((flags & CL_QUEUE_PROFILING_ENABLE) == 0) {
        queue->facts.clock = Clock::host_without_profiling;
    } else if (!has_timer(device)) {
        queue->facts.clock = Clock::host_without_timer;
    }

    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = queues_.emplace(handle, queue);
    if (is_new) {
        queue->facts.queue = ++queue_count_;
        sink_.send(queue->facts);
    }
    return entry->second;
}

void CommandTimer::remove(cl_command_queue handle) {
    const auto queue = find(handle);
    if (!queue) return;
    collect(*queue, {});
    std::unique_lock lock(mutex_);
    queues_.erase(handle);
    if (queue->is_being_collected) return;
    const auto unfinished = std::exchange(queue->commands, {});
    lock.unlock();
    for (const Command& command : unfinished) below().clReleaseEvent(command.event);
}

void CommandTimer::collect(Queue& queue, std::chrono::nanoseconds patience) {
    std::unique_lock lock(mutex_);
    if (std::exchange(queue.is_being_collected, true)) return;
    // Out of order, one command may be held up while any number of later ones end.
    const bool is_full_scan = queue.commands.size() >= queue.next_full_scan;
    std::size_t may_skip = is_full_scan ? queue.commands.size() : polling_interval;
    if (queue.facts.is_in_order) may_skip = 0;
    for (std::size_t index = 0; index < queue.commands.size();) {
        const Command command = queue.commands[index];
        lock.unlock();
        const cl_int status = await_status(command.event, patience);
        if (status <= CL_COMPLETE) report(queue, command, status);
        lock.lock();
        if (status <= CL_COMPLETE) {
            queue.commands.erase(queue.commands.begin() + static_cast<std::ptrdiff_t>(index));
        } else if (index++ == may_skip) {
            break;
        } else {
            patience = {};
        }
    }
    if (is_full_scan) queue.next_full_scan = 2 * queue.commands.size();
    queue.is_being_collected = false;
}

void CommandTimer::report(Queue& queue, const Command& command, cl_int status) {
    message::Completed completed{command.id};
    if (status == CL_COMPLETE && queue.facts.clock == Clock::device) {
        // The driver stamps a command as queued during its call, which ties the two clocks
        // together.
        const auto begin = device_time(command.event, CL_PROFILING_COMMAND_START);
        const auto end = device_time(command.event, CL_PROFILING_COMMAND_END);
        const auto stamp = device_time(command.event, CL_PROFILING_COMMAND_QUEUED);
        const auto queued = stamp > 0 ? std::min(stamp, begin) : begin;
        if (begin > 0 && end >= begin) {
            queue.clock_offset = std::clamp(queue.clock_offset, command.call_begin - queued,
                                            command.call_end - queued);
            completed = {command.id, begin + queue.clock_offset, end + queue.clock_offset};
        }
    } else if (status == CL_COMPLETE) {
        completed = {command.id, std::max(command.call_begin, queue.last_end), now()};
        queue.last_end = completed.end;
    }
    below().clReleaseEvent(command.event);
    sink_.send(completed);
}

}  // namespace anycl::layers::trace
