// Chooses the Python class of an array: Array with PyOpenCL's meaning, or ndarray with NumPy's.
//
// The engine gives a result the placement of its operands, so the placement carries that choice
// through every function. A 0-d result in NumPy's meaning is a scalar: it is a value, which neither
// an operator in place nor a write to another array changes.
#include "array_placement.hpp"

namespace anycl::python {
namespace {

bool has_numpy_meaning(const Array& array) { return state_of(array.placement()).is_for_numpy(); }

bool is_subclass_of_ours(nb::handle type) {
    return !type.is(hooks.array_class.get()) && !type.is(hooks.ndarray_class.get()) &&
           !type.is(hooks.scalar_class.get());
}

nb::object instantiate_like(nb::handle model, nb::handle type, ArrayObject native) {
    native.array = with_meaning(std::move(native.array), is_ndarray(model));
    const bool is_subclass = is_subclass_of_ours(model.type());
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

bool is_scalar(nb::handle object) { return object.type().is(hooks.scalar_class.get()); }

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
    if (array.ndim() > 0 || !has_numpy_meaning(array)) return wrap_new(std::move(array));
    return instantiate(hooks.scalar_class.get(), ArrayObject{std::move(array)});
}

nb::object wrap_like(nb::handle model, Array array) {
    const Hook& in_numpy = array.ndim() == 0 ? hooks.scalar_class : hooks.ndarray_class;
    const Hook& type = is_ndarray(model) ? in_numpy : hooks.array_class;
    return instantiate_like(model, type.get(), {std::move(array)});
}

nb::object wrap_derived(nb::handle model, Array array) {
    if (!is_ndarray(model)) return wrap_like(model, std::move(array));
    const ArrayObject& source = *peek<ArrayObject>(model);
    const bool is_view = array.storage() == source.array.storage();
    if (is_scalar(model))
        return wrap_like(model, is_view ? detached_from(source.array, array) : std::move(array));
    ArrayObject native{std::move(array)};
    if (is_view) {
        native.base = source.base ? source.base : nb::borrow(model);
        native.is_read_only = source.is_read_only;
    }
    return instantiate_like(model, hooks.ndarray_class.get(), std::move(native));
}

}  // namespace anycl::python
