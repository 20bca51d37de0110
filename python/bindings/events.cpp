#include "bindings.hpp"
#include "waiting.hpp"

namespace anycl::python {

nb::object wrap(Event event) {
    static const nb::handle type = from_package("anycl._events", "Event");
    return instantiate(type, Object<Event>{std::move(event)});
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
    module.def("keep_until_complete", keep_until_complete);
    module.def("post_on_status", post_on_status);
    module.def("next_callback", next_callback);
}

}  // namespace anycl::python
