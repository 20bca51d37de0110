// What the Python objects hold. The package derives its public classes from these.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <nanobind/nanobind.h>

#include <anycl/program.hpp>

#include "hooks.hpp"

namespace anycl::python {

/// A handle or a pointer, as Python sees it.
using Address = std::uintptr_t;

template <typename Pointer>
Address address_of(Pointer pointer) {
    return reinterpret_cast<Address>(pointer);
}

template <typename Pointer>
Pointer at(Address address) {
    return reinterpret_cast<Pointer>(address);
}

/// Gives up ownership of the handle, and returns it for a Python constructor to adopt.
template <typename Wrapper>
Address hand_over(Wrapper wrapper) {
    return address_of(wrapper.detach());
}

template <typename Wrapper>
struct Object {
    Wrapper handle;
};

template <>
struct Object<Queue> {
    explicit Object(Queue queue);

    Queue handle;
    /// All events of the queue share this one reference.
    std::shared_ptr<const Queue> for_events;
    /// Whether its `with` block has ended.
    bool has_exited = false;
};

template <>
struct Object<Event> {
    explicit Object(Event event);

    /// Keeps the queue, or a user event's context, alive. Unlike other handles, an Event does not.
    std::shared_ptr<const void> parent;
    Event handle;
};

template <>
struct Object<Program> {
    Program handle;
    /// Maps each name to the kernel that the last `program.name` returned. It is null at first.
    nb::object last_kernels;
};

struct SvmPointer {
    Address address = 0;
    std::size_t size = 0;
    bool is_released = false;
};

/// Returns the C++ side of `object`, or null if it is of another class or was never initialised.
template <typename Native>
Native* peek(nb::handle object) {
    static const auto type = reinterpret_cast<PyTypeObject*>(nb::type<Native>().ptr());
    if (!PyObject_TypeCheck(object.ptr(), type) || !nb::inst_ready(object)) return nullptr;
    return nb::inst_ptr<Native>(object);
}

/// Returns an instance of a public class around `native`, without calling its __init__.
template <typename Native>
nb::object instantiate(nb::handle type, Native native) {
    nb::object instance = nb::inst_alloc(type);
    new (nb::inst_ptr<Native>(instance)) Native(std::move(native));
    nb::inst_mark_ready(instance);
    return instance;
}

nb::object wrap(Event event);

/// Raises TypeError: "expected a Context, but got str".
[[noreturn]] void refuse_type(const char* expected, nb::handle given);

/// Sets Python's error for the exception that is being handled. For slots that bypass nanobind.
void raise_current_exception() noexcept;

/// Runs the body of such a slot, and turns an exception into Python's error and a null result.
template <typename Work>
PyObject* guarded(const Work& work) noexcept {
    try {
        return work().release().ptr();
    } catch (...) {
        raise_current_exception();
        return nullptr;
    }
}

/// Decodes UTF-8 and replaces invalid bytes, since a driver's text may be in any encoding.
nb::str to_str(std::string_view text);

}  // namespace anycl::python
