#include <algorithm>

#include <anycl/queue.hpp>

#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/event.hpp"

namespace anycl {
namespace {

/// Returns an event of the list that has already failed, or null. It can stand for a marker or
/// barrier, which PoCL would never start, and which would then block the queue for ever.
Event failed_among(WaitList after) {
    if (!runtime::has_user_events) return {};
    const auto found =
        std::ranges::find_if(after.events(), [](const Event& event) { return event.status() < 0; });
    return found == after.events().end() ? Event() : *found;
}

/// The clFinish() of rusticl 22 waits only for commands that have not been flushed yet.
bool forgets_flushed_commands(const Queue& queue) {
    return runtime::if_known([&] { return queue.device().platform().name(); }) == "rusticl";
}

}  // namespace

Queue::Queue(const Context& context, const Device& device, cl_command_queue_properties properties)
    : Handle(ANYCL_CALL(clCreateCommandQueue).create(context.raw(), device.raw(), properties),
             Ownership::adopt) {}

const cl_command_queue& Queue::raw() const {
    runtime::enqueue_deferred_work(Handle::raw());
    return Handle::raw();
}

void Queue::flush() const { ANYCL_CALL(clFlush)(raw()); }

void Queue::finish() const {
    if (forgets_flushed_commands(*this)) marker();
    ANYCL_CALL(clFinish)(raw());
}

Event Queue::marker(WaitList after) const {
    if (Event failed = failed_among(after)) return failed;
    return ANYCL_CALL(clEnqueueMarkerWithWaitList).enqueue(after, raw());
}

Event Queue::barrier(WaitList after) const {
    if (Event failed = failed_among(after)) return failed;
    return ANYCL_CALL(clEnqueueBarrierWithWaitList).enqueue(after, raw());
}

Event Queue::migrate(const std::vector<Memory>& memory, cl_mem_migration_flags flags,
                     WaitList after) const {
    if (memory.empty()) return marker(after);
    const runtime::RawList<cl_mem> objects(memory);
    return ANYCL_CALL(clEnqueueMigrateMemObjects)
        .enqueue(after, raw(), objects.size(), objects.data(), flags);
}

}  // namespace anycl
