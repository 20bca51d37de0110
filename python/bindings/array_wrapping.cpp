// Chooses the Python class of an array: Array with PyOpenCL's meaning, or ndarray with NumPy's.
//
// The engine gives a result the placement of its operands, so the placement carries that choice
// through every function. A 0-d result in NumPy's meaning is a scalar: it is a value, which neither
// an operator in place nor a write to another array changes.
#include "array_placement.hpp"

namespace anycl::python {
namespace {

bool has_numpy_meaning(const Array& array) { return state_of(array.placement()).is_for_numpy(); }

nb::object class_of_result(const Array& result, bool is_for_numpy) {
    if (is_for_numpy && result.ndim() == 0) return hooks.scalar_class_of(wrap(result.dtype()));
    return nb::borrow((is_for_numpy ? hooks.ndarray_class : hooks.array_class).get());
}

bool is_of_users_class(nb::handle array) {
    return !array.type().is(hooks.array_class.get()) &&
           !array.type().is(hooks.ndarray_class.get()) && !is_scalar(array);
}

nb::object instantiate_like(nb::handle model, nb::handle type, ArrayObject native) {
    native.array = with_meaning(std::move(native.array), is_ndarray(model));
    const bool is_subclass = is_of_users_class(model);
    nb::object result = instantiate(is_subclass ? model.type() : type, std::move(native));
    if (is_subclass) hooks.inherit_attributes(result, model);
    return result;
}

/// Returns the same view of a copy of the scalar, so that a write to it leaves the scalar alone.
Array detached_from(const Array& scalar, const Array& view) {
    const Array copy = scalar.copy();
    return {view.placement(),
            copy.storage(),
            view.shape(),
            view.dtype(),
            view.offset() - scalar.offset(),
            view.strides()};
}

/// Gives a view the owner of its source's memory, and makes it read-only if its source is.
void make_view_of(nb::handle source, ArrayObject& view) {
    const ArrayObject& native = *peek<ArrayObject>(source);
    view.base = native.base ? native.base : nb::borrow(source);
    view.is_read_only = native.is_read_only;
}

}  // namespace

Array with_meaning(Array array, bool is_for_numpy) {
    if (has_numpy_meaning(array) == is_for_numpy) return array;
    const PythonPlacementState& state = state_of(array.placement());
    return array.with_placement(
        PythonPlacementState::make(state.owner(), state.allocator(), is_for_numpy));
}

bool is_ndarray(nb::handle object) {
    const auto* native = peek<ArrayObject>(object);
    return native && has_numpy_meaning(native->array);
}

bool is_scalar(nb::handle object) {
    const auto* scalar = reinterpret_cast<PyTypeObject*>(hooks.scalar_class.get().ptr());
    const PyTypeObject* type = Py_TYPE(object.ptr());
    return type == scalar || type->tp_base == scalar;
}

nb::handle preferred_model(nb::handle first, nb::handle second) {
    return first.type().is(hooks.array_class.get()) && is_ndarray(second) ? second : first;
}

const Array& writable(nb::handle object) {
    const auto* native = peek<ArrayObject>(object);
    if (!native) refuse_type("an Array", object);
    if (native->is_read_only)
        throw ArrayError(ArrayError::Kind::value, "the destination array is read-only");
    return native->array;
}

nb::object wrap_new(Array array) {
    const Hook& type = has_numpy_meaning(array) ? hooks.ndarray_class : hooks.array_class;
    return instantiate(type.get(), ArrayObject{std::move(array)});
}

nb::object wrap(Array array) {
    const nb::object type = class_of_result(array, has_numpy_meaning(array));
    return instantiate(type, ArrayObject{std::move(array)});
}

nb::object wrap_like(nb::handle model, Array array) {
    const nb::object type = class_of_result(array, is_ndarray(model));
    return instantiate_like(model, type, {std::move(array)});
}

nb::object wrap_derived(nb::handle model, Array array) {
    if (!is_ndarray(model)) return wrap_like(model, std::move(array));
    const ArrayObject& source = *peek<ArrayObject>(model);
    const bool is_view = array.storage() == source.array.storage();
    if (is_scalar(model))
        return wrap_like(model, is_view ? detached_from(source.array, array) : std::move(array));
    ArrayObject native{std::move(array)};
    if (is_view) make_view_of(model, native);
    return instantiate_like(model, hooks.ndarray_class.get(), std::move(native));
}

nb::object own(nb::handle self, nb::handle other) {
    const auto array = convert<Array>(other);
    const bool is_view = array.storage() == convert<Array>(self).storage();
    const bool is_new_array = is_ndarray(other) && !is_scalar(other);
    if (is_view) return wrap_derived(self, array);
    if (is_new_array && is_scalar(self)) return nb::borrow(other);
    return is_new_array ? wrap_derived(self, array) : wrap_like(self, array);
}

nb::object as_class(nb::handle self, const nb::type_object& type) {
    if (!nb::issubclass(type, hooks.array_class.get())) refuse_type("a class of arrays", type);
    const bool is_for_numpy = nb::issubclass(type, hooks.ndarray_class.get());
    const Array array = convert<Array>(self);
    ArrayObject view{with_meaning(is_scalar(self) ? array.copy() : array, is_for_numpy)};
    if (is_for_numpy && !is_scalar(self)) make_view_of(self, view);
    return instantiate(type, std::move(view));
}

}  // namespace anycl::python
