#include <unordered_map>

#include "bindings.hpp"
#include "runtime/deferred_work.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

/// The events of a queue share one reference to it, since each release also flushes the queue. The
/// GIL guards this map.
auto& shared_queues() {
    static auto& known = *new std::unordered_map<cl_command_queue, std::weak_ptr<const Queue>>;
    return known;
}

std::shared_ptr<const Queue> share(const Queue& queue) {
    if (auto shared = shared_queues()[runtime::handle_of(queue)].lock()) return shared;
    std::erase_if(shared_queues(), [](const auto& entry) { return entry.second.expired(); });
    auto shared = std::make_shared<const Queue>(queue);
    shared_queues()[runtime::handle_of(queue)] = shared;
    return shared;
}

/// A queue that Python does not hold may be gone already, so then the event keeps its context.
std::shared_ptr<const void> parent_of(const Event& event) {
    if (dispatch::is_forked_after_startup()) return nullptr;
    cl_command_queue queue = nullptr;
    dispatch::calls.clGetEventInfo(event.raw(), CL_EVENT_COMMAND_QUEUE, sizeof(void*),
                                   static_cast<void*>(&queue), nullptr);
    if (const auto found = shared_queues().find(queue); found != shared_queues().end()) {
        if (auto shared = found->second.lock()) return shared;
    }
    const auto context = runtime::if_known([&] { return event.info<CL_EVENT_CONTEXT>(); });
    return std::make_shared<const Context>(context.value_or(nullptr), Ownership::retain);
}

/// Python prints and drops what a finaliser raises, so a Ctrl-C during its wait would be lost.
/// This raises it again in the code that follows.
void finalise(nb::handle self) {
    try {
        self.attr("_finalise")();
    } catch (nb::python_error& error) {
        if (error.matches(PyExc_Exception)) throw;
        const auto raise_again = [](void* exception) {
            const std::unique_ptr<nb::python_error> owned(
                static_cast<nb::python_error*>(exception));
            owned->restore();
            return -1;
        };
        auto pending = std::make_unique<nb::python_error>(error);
        if (Py_AddPendingCall(raise_again, pending.get()) != 0) throw;
        std::ignore = pending.release();
    }
}

}  // namespace

Object<Queue>::Object(Queue queue) : handle(std::move(queue)), for_events(share(handle)) {}

Object<Event>::Object(Event event) : parent(parent_of(event)), handle(std::move(event)) {}

nb::object wrap(Event event) {
    return instantiate(hooks.event_class.get(), Object<Event>{std::move(event)});
}

void bind_events(nb::module_& module) {
    using Events = const List<Event>&;
    bind_handle<Event>(module, "Event");

    module.def("create_user_event",
               [](const Context& context) { return hand_over(UserEvent(context)); });
    module.def("set_status", [](const Event& event, cl_int status) {
        without_gil([&] { ANYCL_CALL(clSetUserEventStatus)(event.raw(), status); });
    });
    module.def("wait", [](Events events) { wait_for_events(events); });
    module.def("marker",
               [](const Queue& queue, Events after) { return wrap(queue.marker(after)); });
    module.def("barrier",
               [](const Queue& queue, Events after) { return wrap(queue.barrier(after)); });
    module.attr("finalise") = nb::cpp_function(finalise, nb::is_method());
    module.def("keep_until_complete", keep_until_complete);
    module.def("post_on_status", post_on_status);
    module.def("next_callback", next_callback);
}

}  // namespace anycl::python
