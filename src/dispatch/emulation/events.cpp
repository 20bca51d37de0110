#include "dispatch/emulation/events.hpp"

#include <cstring>
#include <mutex>
#include <unordered_map>

namespace anycl::dispatch::emulation {
namespace {

/// What an event reports in place of the driver's answers. It holds a reference to the event, so
/// even if the program releases the event through another loader, no new event can get its address.
struct EventOverride {
    cl_command_type type = 0;
    /// An owned reference to the first step's event, or null.
    cl_event first_step = nullptr;
    /// The number of the program's references. The driver's count also includes the driver's own.
    std::size_t references = 1;
};

/// No driver may be called under the lock, because its callbacks take the lock too.
struct EventOverrides {
    std::mutex mutex;
    std::unordered_map<cl_event, EventOverride> by_event;
};

/// Adds `change` to the count of the event's references, and returns its override if it has one.
/// The last release erases the override.
std::optional<EventOverride> find_override(cl_event event, int change = 0) {
    auto& overrides = never_destroyed<EventOverrides>();
    const std::scoped_lock lock(overrides.mutex);
    const auto found = overrides.by_event.find(event);
    if (found == overrides.by_event.end()) return std::nullopt;
    found->second.references += change;
    const EventOverride found_override = found->second;
    if (found_override.references == 0) overrides.by_event.erase(found);
    return found_override;
}

cl_int retain_event(const Route& route, cl_event event) {
    const cl_int code = route.native.clRetainEvent(event);
    if (code == CL_SUCCESS) find_override(event, +1);
    return code;
}

cl_int release_event(const Route& route, cl_event event) {
    if (const auto found_override = find_override(event, -1);
        found_override && found_override->references == 0) {
        if (found_override->first_step) route.native.clReleaseEvent(found_override->first_step);
        route.native.clReleaseEvent(event);
    }
    return route.native.clReleaseEvent(event);
}

cl_int get_event_info(const Route& route, cl_event event, cl_event_info name, std::size_t capacity,
                      void* value, std::size_t* size) {
    const cl_int code = route.native.clGetEventInfo(event, name, capacity, value, size);
    const bool is_affected = name == CL_EVENT_COMMAND_TYPE || name == CL_EVENT_REFERENCE_COUNT;
    if (code != CL_SUCCESS || !value || !is_affected) return code;
    if (const auto found_override = find_override(event)) {
        cl_uint answer = 0;
        std::memcpy(&answer, value, sizeof answer);
        answer = name == CL_EVENT_COMMAND_TYPE ? found_override->type : answer - 1;
        std::memcpy(value, &answer, sizeof answer);
    }
    return CL_SUCCESS;
}

cl_int get_profiling_info(const Route& route, cl_event event, cl_profiling_info name,
                          std::size_t capacity, void* value, std::size_t* size) {
    const auto query = route.native.clGetEventProfilingInfo;
    // The last step decides whether times are available yet.
    const cl_int code = query(event, name, capacity, value, size);
    const bool is_beginning = name == CL_PROFILING_COMMAND_QUEUED ||
                              name == CL_PROFILING_COMMAND_SUBMIT ||
                              name == CL_PROFILING_COMMAND_START;
    if (code != CL_SUCCESS || !is_beginning) return code;
    const auto found_override = find_override(event);
    return found_override && found_override->first_step
               ? query(found_override->first_step, name, capacity, value, size)
               : code;
}

using Notify = void(CL_CALLBACK*)(cl_event, cl_int, void*);

/// A callback may inspect an event that the program has released, so it keeps the override alive.
cl_int set_callback(const Route& route, cl_event event, cl_int status, Notify notify, void* data) {
    if (!notify || !find_override(event)) {
        return route.native.clSetEventCallback(event, status, notify, data);
    }
    struct Pending {
        Notify notify;
        void* data;
        Owned<cl_event> reference;

        static void CL_CALLBACK fire(cl_event fired, cl_int reached, void* self) {
            const std::unique_ptr<Pending> pending(static_cast<Pending*>(self));
            pending->notify(fired, reached, pending->data);
        }
    };
    check(retain_event(route, event));
    Owned<cl_event> reference(event);
    auto* pending = new Pending{notify, data, std::move(reference)};
    const cl_int code = route.native.clSetEventCallback(event, status, Pending::fire, pending);
    if (code != CL_SUCCESS) delete pending;
    return code;
}

}  // namespace

void override_event(cl_event event, cl_command_type type, Owned<cl_event> first_step) {
    const auto& calls = route_of(event)->calls;
    check(calls.clRetainEvent(event));
    Owned<cl_event> reference(event);
    auto& overrides = never_destroyed<EventOverrides>();
    const std::scoped_lock lock(overrides.mutex);
    EventOverride& entry = overrides.by_event[event];
    entry = {type, first_step.release()};
    std::ignore = reference.release();
}

void intercept_events(Route& route) {
    route.calls.clRetainEvent = entry<retain_event>;
    route.calls.clReleaseEvent = entry<release_event>;
    route.calls.clGetEventInfo = entry<get_event_info>;
    if (route.native.clGetEventProfilingInfo) {
        route.calls.clGetEventProfilingInfo = entry<get_profiling_info>;
    }
    if (route.native.clSetEventCallback) route.calls.clSetEventCallback = entry<set_callback>;
}

}  // namespace anycl::dispatch::emulation
