// An Array's operators and indexing, as slots: nanobind's dispatcher would double their cost.
#include "arrays.hpp"

namespace anycl::python {
namespace {

/// Leaves host arrays, lists, vectors, huge integers and other libraries' objects to the package.
nb::object operate_slowly(Operation operation, nb::handle out, const nb::tuple& operands) {
    return hooks.apply_operator(static_cast<int>(operation), operands, out);
}

/// As in NumPy, `[0] * n` repeats the list if `n` is a scalar.
bool repeats_sequence(Operation operation, nb::handle count, nb::handle sequence) {
    return operation == Operation::multiply && is_scalar(count) &&
           (PyList_Check(sequence.ptr()) || PyTuple_Check(sequence.ptr()));
}

nb::object operate(Operation operation, nb::handle left, nb::handle right, bool asks_in_place) {
    const bool in_place = asks_in_place && !is_scalar(left);
    const auto first = plain_operand(left);
    const auto second = plain_operand(right);
    if (!first || !second) {
        if (repeats_sequence(operation, left, right) || repeats_sequence(operation, right, left))
            return nb::not_implemented();
        return operate_slowly(operation, in_place ? left : nb::handle(Py_None),
                              nb::make_tuple(left, right));
    }
    const std::array operands{*first, *second};
    if (!in_place) {
        const nb::handle model = first->array() ? preferred_model(left, right) : right;
        return wrap_like(model, evaluate(operation, operands));
    }
    evaluate(operation, operands, writable(left));
    return nb::borrow(left);
}

template <Operation What, bool InPlace>
PyObject* binary_slot(PyObject* left, PyObject* right) noexcept {
    return guarded([&] { return operate(What, left, right, InPlace); });
}

template <bool InPlace>
PyObject* power_slot(PyObject* base, PyObject* exponent, PyObject* modulus) noexcept {
    if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
    return binary_slot<Operation::power, InPlace>(base, exponent);
}

template <Operation What>
PyObject* unary_slot(PyObject* self) noexcept {
    return guarded([&] {
        const auto operand = plain_operand(self);
        if (!operand) return operate_slowly(What, Py_None, nb::make_tuple(nb::handle(self)));
        return wrap_like(self, evaluate(What, std::array{*operand}));
    });
}

PyObject* compare_slot(PyObject* left, PyObject* right, int comparison) noexcept {
    using enum Operation;
    // This table is indexed by Py_LT, Py_LE and so on.
    static constexpr Operation operations[] = {less,      less_equal, equal,
                                               not_equal, greater,    greater_equal};
    return guarded([&] { return operate(operations[comparison], left, right, false); });
}

/// Converts a Python subscript to the engine's indices.
class Subscript {
public:
    Subscript(nb::handle self, nb::handle subscript) : self_(self) {
        if (!PyTuple_Check(subscript.ptr())) {
            indices_.push_back(index_from(subscript));
            return;
        }
        for (const nb::handle item : nb::borrow<nb::tuple>(subscript))
            indices_.push_back(index_from(item));
    }

    operator std::span<const Index>() const { return indices_; }
    /// As in NumPy, indexing by a host array or an ndarray gives a copy, even if it is 0-d.
    bool asks_for_copy() const {
        return has_ndarray_ || std::ranges::any_of(uploads_, peek<ArrayObject>);
    }
    bool has_ellipsis() const {
        return std::ranges::any_of(
            indices_, [](const Index& each) { return each.as<Ellipsis>() != nullptr; });
    }

private:
    Index index_from(nb::handle item) {
        if (PySlice_Check(item.ptr())) {
            Py_ssize_t start = 0;
            Py_ssize_t stop = 0;
            Py_ssize_t step = 0;
            if (PySlice_Unpack(item.ptr(), &start, &stop, &step) != 0) throw nb::python_error();
            return Slice{start, stop, step};
        }
        if (PyLong_CheckExact(item.ptr())) {
            const Py_ssize_t position = PyNumber_AsSsize_t(item.ptr(), PyExc_IndexError);
            if (position == -1 && PyErr_Occurred()) throw nb::python_error();
            return position;
        }
        if (item.is_none()) return NewAxis{};
        if (item.is(Py_Ellipsis)) return Ellipsis{};
        if (const auto* native = peek<ArrayObject>(item)) {
            has_ndarray_ |= is_ndarray(item) && !is_scalar(item);
            return native->array;
        }
        return index_from(uploads_.emplace_back(hooks.as_index(item, self_)));
    }

    nb::handle self_;
    engine::SmallList<Index, 2 * Dims::capacity> indices_;
    std::vector<nb::object> uploads_;
    bool has_ndarray_ = false;
};

const Array& array_of(nb::handle self) {
    const auto* native = peek<ArrayObject>(self);
    if (!native) refuse_type("an initialised Array", self);
    return native->array;
}

PyObject* get_slot(PyObject* self, PyObject* subscript) noexcept {
    return guarded([&] {
        if (PyUnicode_Check(subscript)) return hooks.field_view(self, subscript);
        const Subscript indices(self, subscript);
        Array result = array_of(self).get(indices);
        // An element of an ndarray is a value. That of a struct stays a view, as in NumPy.
        const bool is_value = is_ndarray(self) && result.ndim() == 0 && !indices.has_ellipsis() &&
                              result.dtype().code() != DType::record;
        if ((is_value || indices.asks_for_copy()) && result.storage() == array_of(self).storage())
            result = result.copy();
        return is_value ? wrap_like(self, std::move(result))
                        : wrap_derived(self, std::move(result));
    });
}

int set_slot(PyObject* self, PyObject* subscript, PyObject* value) noexcept {
    const auto done = nb::steal(guarded([&]() -> nb::object {
        if (!value) throw nb::value_error("an array's elements cannot be deleted");
        if (PyUnicode_Check(subscript))
            return hooks.field_view(self, subscript)
                .attr("__setitem__")(nb::ellipsis(), nb::handle(value));
        const Array& array = writable(self);
        // NumPy converts a scalar of a higher kind than the array's, since it may not fit.
        const bool is_higher = PyComplex_CheckExact(value) ||
                               (PyFloat_CheckExact(value) && array.dtype().is_integer());
        const bool is_ready = peek<ArrayObject>(value) || (array.dtype().code() != DType::record &&
                                                           !is_higher && plain_operand(value));
        const nb::object ready = is_ready ? nb::borrow(value) : hooks.as_value(value, self);
        array.set(Subscript(self, subscript), convert<Operand>(ready));
        return nb::none();
    }));
    return done ? 0 : -1;
}

template <typename Function>
PyType_Slot slot(int id, Function* function) {
    return {id, reinterpret_cast<void*>(function)};
}

}  // namespace

const PyType_Slot* array_slots() {
#define ANYCL_SLOTS(python, operation)                              \
    slot(Py_nb_##python, binary_slot<Operation::operation, false>), \
        slot(Py_nb_inplace_##python, binary_slot<Operation::operation, true>)
    static const PyType_Slot slots[] = {
        ANYCL_SLOTS(add, add),
        ANYCL_SLOTS(subtract, subtract),
        ANYCL_SLOTS(multiply, multiply),
        ANYCL_SLOTS(true_divide, divide),
        ANYCL_SLOTS(floor_divide, floor_divide),
        ANYCL_SLOTS(remainder, remainder),
        ANYCL_SLOTS(and, bitwise_and),
        ANYCL_SLOTS(or, bitwise_or),
        ANYCL_SLOTS(xor, bitwise_xor),
        ANYCL_SLOTS(lshift, left_shift),
        ANYCL_SLOTS(rshift, right_shift),
        slot(Py_nb_power, power_slot<false>),
        slot(Py_nb_inplace_power, power_slot<true>),
        slot(Py_nb_negative, unary_slot<Operation::negative>),
        slot(Py_nb_positive, unary_slot<Operation::positive>),
        slot(Py_nb_absolute, unary_slot<Operation::absolute>),
        slot(Py_nb_invert, unary_slot<Operation::invert>),
        slot(Py_tp_richcompare, compare_slot),
        slot(Py_mp_subscript, get_slot),
        slot(Py_mp_ass_subscript, set_slot),
        {0, nullptr},
    };
#undef ANYCL_SLOTS
    return slots;
}

}  // namespace anycl::python
