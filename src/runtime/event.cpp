#include "runtime/event.hpp"

#include <memory>

#include <anycl/event.hpp>

#include "api/errors.hpp"
#include "runtime/call.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

using Callback = std::function<void(cl_int)>;

void CL_CALLBACK run_callback(cl_event, cl_int status, void* data) noexcept {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    (*callback)(status);
}

}  // namespace

void Event::wait() const { anycl::wait(*this); }

cl_int Event::status() const {
    cl_int status = CL_COMPLETE;
    ANYCL_CALL(clGetEventInfo)(raw(), cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS},
                               sizeof status, &status, nullptr);
    return status;
}

void Event::on_status(cl_int status, Callback callback) const {
    auto owned = std::make_unique<Callback>(std::move(callback));
    ANYCL_CALL(clSetEventCallback)(raw(), status, run_callback, owned.get());
    // The driver owns the callback now, and may already have run and freed it.
    [[maybe_unused]] const Callback* handed_over = owned.release();
}

std::chrono::nanoseconds Event::duration() const {
    wait();
    return std::chrono::nanoseconds(profiling_info<CL_PROFILING_COMMAND_END>() -
                                    profiling_info<CL_PROFILING_COMMAND_START>());
}

UserEvent::UserEvent(const Context& context)
    : Event(ANYCL_CALL(clCreateUserEvent).create(context.raw()), Ownership::adopt) {
    runtime::has_user_events = true;
}

void UserEvent::set_status(cl_int status) const { ANYCL_CALL(clSetUserEventStatus)(raw(), status); }

void wait(WaitList events) {
    if (events.size() == 0) return;
    const auto call = ANYCL_CALL(clWaitForEvents);
    const cl_int code = call.attempt(events.size(), events.raw());
    if (code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
        for (const cl_event event : std::span(events.raw(), events.size())) {
            const cl_int status = Event(event, Ownership::retain).status();
            if (status >= 0) continue;
            throw Error(call.name, code,
                        text::concat("a command that was waited for failed with ",
                                     api::error_name(status), ": ", api::explain_error(status)));
        }
    }
    call.check(code);
    if (const auto check = runtime::check_after_wait.load(); check && runtime::has_user_events)
        check(events);
}

}  // namespace anycl
