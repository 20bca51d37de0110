#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include <anycl/context.hpp>

namespace anycl {

/// An event tracks the progress of one command.
class Event : public Handle<cl_event, detail::Subject::event> {
public:
    using Handle::Handle;

    /// Waits for the command, and throws if it failed.
    void wait() const;
    /// Returns CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, or a negative error code.
    cl_int status() const;

    /// Calls `callback` once, on any thread, when the command reaches `status` or fails. The
    /// callback gets the status or the error code. It must not wait for OpenCL; if it throws, the
    /// program ends.
    void on_status(cl_int status, std::function<void(cl_int)> callback) const;
    void on_complete(std::function<void(cl_int)> callback) const {
        on_status(CL_COMPLETE, std::move(callback));
    }

    /// Returns a time such as CL_PROFILING_COMMAND_START. The queue needs
    /// CL_QUEUE_PROFILING_ENABLE.
    template <cl_uint Query>
    auto profiling_info() const {
        return detail::info<detail::Subject::profiling, Query>({raw()});
    }
    /// Waits for the command, and returns how long it ran on the device.
    std::chrono::nanoseconds duration() const;
};

/// An event that the host completes.
class UserEvent : public Event {
public:
    using Event::Event;
    explicit UserEvent(const Context& context);

    /// `status` is CL_COMPLETE, or a negative code to fail the commands that wait for the event.
    void set_status(cl_int status) const;
    void complete() const { set_status(CL_COMPLETE); }
};

/// The events that a command waits for: `event`, `{first, second}`, or a vector or span of them.
/// Like a string_view it owns nothing, so it serves as a parameter and not as a variable.
class WaitList {
public:
    WaitList() = default;
    WaitList(std::span<const Event> events) : events_(events) {}
    WaitList(const std::vector<Event>& events) : events_(events) {}
    WaitList(std::initializer_list<Event> events) : events_(events.begin(), events.size()) {}
    WaitList(const Event& event) : events_(&event, 1) {}

    std::span<const Event> events() const { return events_; }
    cl_uint size() const { return static_cast<cl_uint>(events_.size()); }
    /// Returns the array of handles, or null if the list is empty, as OpenCL demands.
    const cl_event* raw() const {
        static_assert(sizeof(Event) == sizeof(cl_event));
        return events_.empty() ? nullptr : &events_.front().raw();
    }

private:
    std::span<const Event> events_;
};

/// Waits for all the events, which must share a context. Throws if a command failed.
void wait(WaitList events);

}  // namespace anycl
