#include "conversions.hpp"

#include <array>

#include "text/strings.hpp"

namespace anycl::python {
namespace {

template <typename Wrapper>
Object<Wrapper>& require(nb::handle object, const char* expected) {
    auto* native = peek<Object<Wrapper>>(object);
    if (!native) refuse_type(expected, object);
    return *native;
}

const Memory& borrow_memory(nb::handle object, const char* expected) {
    const Memory& memory = require<Memory>(object, expected).handle;
    if (!memory) {
        throw Error("MemoryObject", CL_INVALID_MEM_OBJECT,
                    "the memory object was released, or has no bytes");
    }
    return memory;
}

/// Copies the wrapper, since a new one around the raw handle would query the driver for its
/// parents.
template <typename Kind>
Kind viewed_as(const Memory& memory) {
    Kind view;
    static_cast<Memory&>(view) = memory;
    return view;
}

}  // namespace

HostView::HostView(nb::handle object, bool writable) {
    const int flags = PyBUF_ANY_CONTIGUOUS | (writable ? PyBUF_WRITABLE : 0);
    if (PyObject_GetBuffer(object.ptr(), &view_, flags) != 0) throw nb::python_error();
}

const Queue& borrow_queue(nb::handle object) {
    const Object<Queue>& queue = require<Queue>(object, "a CommandQueue");
    if (queue.has_exited) hooks.warn_of_exited_queue();
    return queue.handle;
}

#define ANYCL_HANDLE(Wrapper, expected)                   \
    template <>                                           \
    Wrapper convert<Wrapper>(nb::handle object) {         \
        return require<Wrapper>(object, expected).handle; \
    }
ANYCL_HANDLE(Platform, "a Platform")
ANYCL_HANDLE(Device, "a Device")
ANYCL_HANDLE(Context, "a Context")
ANYCL_HANDLE(Program, "a Program")
ANYCL_HANDLE(Event, "an Event")

template <>
Queue convert<Queue>(nb::handle object) {
    return borrow_queue(object);
}

template <>
MaybeQueue convert<MaybeQueue>(nb::handle object) {
    return {object.is_none() ? Queue() : borrow_queue(object)};
}

template <>
Memory convert<Memory>(nb::handle object) {
    return borrow_memory(object, "a Buffer or an Image");
}

template <>
Buffer convert<Buffer>(nb::handle object) {
    return viewed_as<Buffer>(borrow_memory(object, "a Buffer"));
}

template <>
Image convert<Image>(nb::handle object) {
    return viewed_as<Image>(borrow_memory(object, "an Image"));
}

template <>
std::int64_t convert<std::int64_t>(nb::handle object) {
    const long long number = PyLong_AsLongLong(object.ptr());
    if (number == -1 && PyErr_Occurred()) throw nb::python_error();
    return number;
}

template <>
Size convert<Size>(nb::handle object) {
    const auto number = convert<std::int64_t>(object);
    if (!std::in_range<std::size_t>(number)) {
        throw Error("Size", CL_INVALID_VALUE,
                    text::concat(number, " cannot be a size or a position"));
    }
    return {static_cast<std::size_t>(number)};
}

template <>
Extent convert<Extent>(nb::handle object) {
    if (object.is_none()) return {};
    if (!PySequence_Check(object.ptr())) {
        if (!PyIndex_Check(object.ptr())) refuse_type("an int or a tuple of ints", object);
        return convert<Size>(object).value;
    }
    const auto items = nb::steal(PySequence_Tuple(object.ptr()));
    if (!items) throw nb::python_error();
    const auto count = static_cast<std::size_t>(PyTuple_GET_SIZE(items.ptr()));
    std::array<std::size_t, 3> values{};
    if (count > values.size()) return Extent(std::vector<std::size_t>(count));
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = convert<Size>(PyTuple_GET_ITEM(items.ptr(), i));
    }
    return Extent(std::span(values.data(), count));
}

/// Converts a pair of an origin and pitches.
template <>
Rect convert<Rect>(nb::handle object) {
    const auto pitches = convert<Extent>(object[1]);
    if (pitches.dimensions() > 2) throw nb::value_error("there are at most 2 pitches");
    return {convert<Extent>(object[0]), pitches[0], pitches[1]};
}

}  // namespace anycl::python
