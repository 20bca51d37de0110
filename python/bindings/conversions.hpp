// How Python values become the library's types, as parameters of bound functions.
#pragma once

#include <span>
#include <vector>

#include <nanobind/stl/string.h>

#include "objects.hpp"

namespace anycl::python {

/// A size, an offset or a count.
struct Size {
    std::size_t value = 0;
    operator std::size_t() const { return value; }
};

/// A queue, or None.
struct MaybeQueue {
    Queue queue;
};

/// Any iterable of `Element`s. None converts to an empty list.
template <typename Element>
struct List : std::vector<Element> {};

/// Contiguous host memory, which can neither move nor be freed while this view exists.
class HostView {
public:
    HostView(nb::handle object, bool writable);
    HostView(const HostView&) = delete;
    HostView& operator=(const HostView&) = delete;
    ~HostView() { PyBuffer_Release(&view_); }

    HostMemory memory() const { return {view_.buf, static_cast<std::size_t>(view_.len)}; }
    ConstHostMemory bytes() const { return {view_.buf, static_cast<std::size_t>(view_.len)}; }

private:
    Py_buffer view_{};
};

/// Converts a value, or throws a TypeError. Handles are copied, so that another thread may
/// release the Python object while the GIL is released.
template <typename Value>
Value convert(nb::handle object);

/// Returns the queue without copying it. Warns if its `with` block has ended.
const Queue& borrow_queue(nb::handle object);

template <typename Element>
List<Element> convert_list(nb::handle objects) {
    List<Element> list;
    if (objects.is_none()) return list;
    for (const nb::handle object : objects) list.push_back(convert<Element>(object));
    return list;
}

/// Accepts anything, and converts when the function is called. Unlike nanobind's own casters it
/// may then throw, and so can name the mistake.
template <typename Type, Type (*Convert)(nb::handle)>
struct LateCaster {
    using Value = Type;
    static constexpr auto Name = nb::detail::const_name("object");
    template <typename>
    using Cast = Type;
    template <typename>
    static constexpr bool can_cast() {
        return true;
    }

    bool from_python(nb::handle object, std::uint32_t, nb::detail::cleanup_list*) noexcept {
        source = object;
        return true;
    }
    explicit operator Type() const { return Convert(source); }

    nb::handle source;
};

#define ANYCL_CONVERTED_TYPES(X) \
    X(Platform)                  \
    X(Device)                    \
    X(Context)                   \
    X(Queue)                     \
    X(Memory)                    \
    X(Buffer)                    \
    X(Image)                     \
    X(Program)                   \
    X(Event)                     \
    X(Extent)                    \
    X(Rect)                      \
    X(python::Size)              \
    X(python::MaybeQueue)

#define ANYCL_DECLARE(Type) \
    template <>             \
    Type convert<Type>(nb::handle object);
ANYCL_CONVERTED_TYPES(ANYCL_DECLARE)
ANYCL_DECLARE(std::int64_t)
#undef ANYCL_DECLARE

}  // namespace anycl::python

namespace nanobind::detail {

// has_arg_defaults lets None through to the caster.
#define ANYCL_CASTER(Type)                                                                \
    template <>                                                                           \
    struct type_caster<anycl::Type>                                                       \
        : anycl::python::LateCaster<anycl::Type, anycl::python::convert<anycl::Type>> {}; \
    template <>                                                                           \
    struct has_arg_defaults<anycl::Type> : std::true_type {};
ANYCL_CONVERTED_TYPES(ANYCL_CASTER)
#undef ANYCL_CASTER

template <typename Element>
struct type_caster<anycl::python::List<Element>>
    : anycl::python::LateCaster<anycl::python::List<Element>,
                                anycl::python::convert_list<Element>> {};
template <typename Element>
struct has_arg_defaults<anycl::python::List<Element>> : std::true_type {};

}  // namespace nanobind::detail
