// The compiled base of anycl.array.Array: its attributes, views and transfers.
#include "array/device/submit.hpp"
#include "array/layout.hpp"
#include "array_placement.hpp"
#include "bindings.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

using Class = nb::class_<ArrayObject>;

/// A transfer of up to this many bytes is simply enqueued and waited for.
constexpr std::int64_t small_transfer = 1 << 20;

Array new_array(const Placement& placement, const Shape& shape, DType dtype, Order order,
                nb::handle data, nb::handle start, const std::optional<Strides>& strides) {
    const auto offset = convert<std::int64_t>(start);
    if (data.is_none() && !strides && offset == 0) return {placement, shape, dtype, order};
    const std::int64_t size = engine::checked_size(shape, dtype);
    const Strides steps = strides.value_or(engine::contiguous_strides(shape, dtype.size(), order));
    std::int64_t bytes = offset + dtype.size();
    for (std::size_t axis = 0; axis < std::min(shape.size(), steps.size()); ++axis)
        bytes += std::max<std::int64_t>((shape[axis] - 1) * steps[axis], 0);
    auto storage = data.is_none() ? placement.state().allocate(size == 0 ? 0 : bytes)
                                  : state_of(placement).adopt(data);
    return {placement, std::move(storage), shape, dtype, offset, steps};
}

void initialise(nb::pointer_and_handle<ArrayObject> self, const Placement& placement,
                const Shape& shape, DType dtype, Order order, nb::handle data, nb::handle start,
                const std::optional<Strides>& strides) {
    Array array = new_array(placement, shape, dtype, order, data, start, strides);
    const bool is_for_numpy = nb::issubclass(self.h.type(), hooks.ndarray_class.get());
    new (self.p) ArrayObject{with_meaning(std::move(array), is_for_numpy)};
}

/// `move(blocking)` transfers between the array and `host`. Ctrl-C ends the wait for earlier work,
/// which a staged read makes itself. Only a transfer that does not block returns its event.
template <typename Move>
Address transfer(const Array& array, nb::handle host, bool blocking, bool is_staged,
                 const Move& move) {
    if (blocking && (array.nbytes() > small_transfer || is_staged)) {
        if (!is_staged) engine::wait_until_readable(array);
        move(true);
        return {};
    }
    Event event = move(false);
    {
        const runtime::KeepDeferred keep_deferred;
        array.queue().flush();
    }
    try {
        if (blocking) wait_for_events({event});
    } catch (...) {
        keep_until_complete(event, nb::borrow(host));
        throw;
    }
    return blocking ? Address() : hand_over(std::move(event));
}

/// Binds an attribute that can be assigned, as in PyOpenCL.
template <auto Getter>
void assignable(Class& type, const char* name, const char* doc) {
    type.def_prop_rw(
        name, [](const ArrayObject& self) { return std::invoke(Getter, self.array); },
        [name](nb::handle self, nb::handle value) { hooks.assign_attribute(self, name, value); },
        doc);
}

template <auto Getter>
void attribute(Class& type, const char* name, const char* doc) {
    type.def_prop_ro(
        name, [](const ArrayObject& self) { return std::invoke(Getter, self.array); }, doc);
}

void bind_attributes(Class& type) {
    assignable<&Array::shape>(type, "shape", "The size of each dimension.");
    assignable<&Array::strides>(type, "strides", "The step of each dimension in bytes.");
    assignable<&Array::dtype>(type, "dtype", "The numpy.dtype of the elements.");
    attribute<&Array::ndim>(type, "ndim", "The number of dimensions.");
    attribute<&Array::size>(type, "size", "The number of elements.");
    assignable<&Array::offset>(type, "offset",
                               "The byte offset of the first element in `base_data`.");
    assignable<base_data_of>(type, "base_data", "The memory that the array is a view of, or None.");
    const auto place = [](const ArrayObject& self) -> const PythonPlacementState& {
        return state_of(self.array.placement());
    };
    const auto move_to = [=](ArrayObject& self, nb::handle owner, nb::handle allocator) {
        self.array = self.array.with_placement(
            PythonPlacementState::make(owner, allocator, place(self).is_for_numpy()));
    };
    type.def_prop_ro("context", [=](const ArrayObject& self) { return place(self).context(); })
        .def_prop_rw(
            "queue", [=](const ArrayObject& self) { return place(self).queue(); },
            [=](ArrayObject& self, nb::handle queue) {
                move_to(self, queue.is_none() ? place(self).context() : queue,
                        place(self).allocator());
            },
            nb::for_setter(nb::arg().none()), "The queue that its operations run on, or None.")
        .def_prop_rw(
            "allocator", [=](const ArrayObject& self) { return place(self).allocator(); },
            [=](ArrayObject& self, nb::handle allocator) {
                const nb::object queue = place(self).queue();
                move_to(self, queue.is_none() ? place(self).context() : queue, allocator);
            },
            nb::for_setter(nb::arg().none()),
            "The allocator of its results' memory. None means the built-in pool.")
        .def_prop_rw(
            "nbytes",
            [](const ArrayObject& self) {
                return self.nbytes ? self.nbytes : nb::int_(self.array.nbytes());
            },
            [](ArrayObject& self, nb::object bytes) { self.nbytes = std::move(bytes); },
            "The size of all elements in bytes.")
        .def("_is_contiguous",
             [](const ArrayObject& self, Order order) { return self.array.is_contiguous(order); })
        .def("_is_shared",
             [](const ArrayObject& self) { return self.array.storage()->svm() != nullptr; })
        .def("_become",
             [](ArrayObject& self, const Array& other) {
                 self.array = with_meaning(other, state_of(self.array.placement()).is_for_numpy());
             })
        .def("_overlaps", [](const ArrayObject& self, const Array& other) {
            return engine::may_overlap(self.array, other);
        });
}

/// Binds what an ndarray has beyond an Array.
void bind_ownership(Class& type) {
    type.def("_own", own)
        .def("_as_class", as_class)
        .def("_without_subclass",
             [](nb::handle self) {
                 if (is_scalar(self)) return nb::borrow(self);
                 const Hook& plain = is_ndarray(self) ? hooks.ndarray_class : hooks.array_class;
                 if (is_ndarray(self) && self.type().is(plain.get())) return nb::borrow(self);
                 return as_class(self, nb::borrow<nb::type_object>(plain.get()));
             })
        .def_prop_ro("_base",
                     [](const ArrayObject& self) { return self.base ? self.base : nb::none(); })
        .def_rw("_is_read_only", &ArrayObject::is_read_only)
        .def("_require_writable", [](nb::handle self) { writable(self); })
        .def("_make_read_only", [](nb::handle self) {
            if (is_ndarray(self) && !is_scalar(self)) peek<ArrayObject>(self)->is_read_only = true;
            return nb::borrow(self);
        });
}

/// Binds a method whose result has the same Python class as `self`.
template <typename... Parameters>
void derive(Class& type, const char* name,
            std::type_identity_t<Array (*)(const Array&, Parameters...)> make) {
    type.def(name, [make](nb::handle self, Parameters... parameters) {
        return wrap_derived(self, make(convert<Array>(self), parameters...));
    });
}

void bind_views(Class& type) {
    derive<const Placement&>(
        type, "_with_placement",
        [](const Array& a, const Placement& placement) { return a.with_placement(placement); });
    derive<const Shape&, Order>(
        type, "_reshape",
        [](const Array& a, const Shape& shape, Order order) { return a.reshape(shape, order); });
    derive<const std::optional<Axes>&>(type, "_transpose",
                                       [](const Array& a, const std::optional<Axes>& axes) {
                                           return axes ? a.transpose(*axes) : a.transpose();
                                       });
    derive<const Shape&>(type, "_broadcast_to",
                         [](const Array& a, const Shape& shape) { return a.broadcast_to(shape); });
    derive<DType>(type, "_view", [](const Array& a, DType dtype) { return a.view(dtype); });
    derive<const Shape&, const Strides&, std::int64_t, DType>(
        type, "_as_strided",
        [](const Array& a, const Shape& shape, const Strides& strides, std::int64_t shift,
           DType dtype) {
            return Array(a.placement(), a.storage(), shape, dtype, a.offset() + shift, strides);
        });
    derive<>(type, "_real", [](const Array& a) { return a.real(); });
    derive<>(type, "_imag", [](const Array& a) { return a.imag(); });
    derive<DType, const std::optional<Order>&>(
        type, "_astype", [](const Array& a, DType dtype, const std::optional<Order>& order) {
            return a.astype(dtype, order);
        });
}

void bind_events_and_transfers(Class& type) {
    type.def("_events",
             [](const ArrayObject& self) {
                 nb::list events;
                 for (Event& event : self.array.events()) events.append(wrap(std::move(event)));
                 return events;
             })
        .def("_watch_events",
             [](const ArrayObject& self) {
                 engine::Storage& storage = *self.array.storage();
                 const engine::PendingWork::Lock lock(storage.context_state().pending_work);
                 storage.pending().is_watched = true;
             })
        .def("_depend_on", [](const ArrayObject& self,
                              const List<Event>& events) { engine::depend_on(self.array, events); })
        .def("_forget_event",
             [](const ArrayObject& self, const Event& event) {
                 const auto lock = engine::lock_for(*self.array.storage(), engine::Access::read);
                 self.array.storage()->hazard_tracker().forget_write(event);
             })
        .def(
            "add_event",
            [](const ArrayObject& self, const Event& event) { self.array.add_event(event); },
            nb::arg("evt"), "Makes later operations on this memory wait for the event.")
        .def(
            "finish", [](const Array& self) { self.finish(); },
            "Waits for `events`, and empties it.")
        .def("_read",
             [](const Array& self, nb::handle host, Order order, bool blocking) {
                 const HostView view(host, true);
                 return transfer(
                     self, host, blocking, engine::stream_of(self.placement()).traits().is_discrete,
                     [&](bool blocks) { return self.read(view.memory(), order, blocks); });
             })
        .def("_write", [](nb::handle object, nb::handle host, Order order, bool blocking) {
            const Array self = writable(object);
            const HostView view(host, false);
            return transfer(self, host, blocking, false,
                            [&](bool blocks) { return self.write(view.bytes(), order, blocks); });
        });
}

PyObject* iterate_slot(PyObject* self) noexcept {
    return guarded([&] { return hooks.iterate(self); });
}

/// Corrects two slots that Python gives each subclass.
void correct_slots(const nb::type_object& array_class) {
    auto* type = reinterpret_cast<PyTypeObject*>(array_class.ptr());
    // The class has no `__iter__`. Python would index until an IndexError, which makes a 0-d array
    // look empty.
    if (type->tp_iter == nullptr) type->tp_iter = iterate_slot;
    // `+=` would fall back on this copy of our own slot, and take NotImplemented for its result.
    type->tp_as_sequence->sq_inplace_concat = nullptr;
}

PyObject* item_slot(PyObject* self, Py_ssize_t position) noexcept {
    return guarded([&] {
        // Python has added the length to a negative position already.
        if (position < 0) throw nb::index_error("the index is out of bounds");
        return nb::object(nb::handle(self)[nb::int_(position)]);
    });
}

/// By this slot, `bisect`, pandas and other C code tell a sequence from a number.
void set_is_sequence(const nb::type_object& type, bool is_sequence) {
    if (!nb::issubclass(type, nb::type<ArrayObject>())) refuse_type("a class of arrays", type);
    reinterpret_cast<PyTypeObject*>(type.ptr())->tp_as_sequence->sq_item =
        is_sequence ? item_slot : nullptr;
}

}  // namespace

void bind_array_class(nb::module_& module) {
    Class type(module, "Array", nb::type_slots(array_slots()));
    type.def("__init__", initialise, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg(), nb::arg().none());
    bind_attributes(type);
    bind_ownership(type);
    bind_views(type);
    bind_events_and_transfers(type);
    module.def("empty",
               [](const Placement& placement, const Shape& shape, DType dtype, Order order) {
                   return wrap_new(Array(placement, shape, dtype, order));
               });
    module.def("correct_slots", correct_slots);
    module.def("set_is_sequence", set_is_sequence);
}

}  // namespace anycl::python
