#include "arrays.hpp"

namespace anycl::python {
namespace {

/// NumPy's objects for one of the engine's number types.
struct NumpyType {
    nb::handle dtype;
    nb::handle scalar;
};

/// The reference is never released, so the result may be kept in a static.
nb::handle from_numpy(const char* name) {
    return nb::object(nb::module_::import_("numpy").attr(name)).release();
}

// A static that is initialised by calling Python could deadlock with the GIL, so these are set by
// hand. Two threads may both do so, to the same effect.

const std::array<NumpyType, DType::record>& numpy_types() {
    static std::array<NumpyType, DType::record> types;
    if (types.back().scalar) return types;
    const nb::handle make_dtype = from_numpy("dtype");
    for (std::size_t code = 0; code < types.size(); ++code) {
        const nb::handle dtype = make_dtype(DType(static_cast<DType::Code>(code)).name()).release();
        types[code] = {dtype, nb::object(dtype.attr("type")).release()};
    }
    return types;
}

nb::handle numpy_scalar_type() {
    static nb::handle type;
    if (!type) type = from_numpy("generic");
    return type;
}

Scalar from_python_int(nb::handle object) {
    int overflow = 0;
    const long long number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (overflow == 0) return number;
    const unsigned long long large = PyLong_AsUnsignedLongLong(object.ptr());
    if (PyErr_Occurred()) throw nb::python_error();
    return large;
}

}  // namespace

nb::object wrap(DType dtype) {
    if (dtype.code() != DType::record) return nb::borrow(numpy_types()[dtype.code()].dtype);
    return hooks.record_dtype(dtype.tag(), dtype.size());
}

nb::object wrap(const Dims& dims) {
    auto tuple = nb::steal(PyTuple_New(std::ssize(dims)));
    for (std::size_t i = 0; i < dims.size(); ++i)
        PyTuple_SET_ITEM(tuple.ptr(), i, nb::int_(dims[i]).release().ptr());
    return tuple;
}

std::optional<Scalar> as_number(nb::handle object) {
    PyObject* raw = object.ptr();
    if (PyFloat_CheckExact(raw)) return PyFloat_AS_DOUBLE(raw);
    if (PyBool_Check(raw)) return raw == Py_True;
    if (PyLong_Check(raw)) return from_python_int(object);
    if (PyObject_TypeCheck(raw, reinterpret_cast<PyTypeObject*>(numpy_scalar_type().ptr()))) {
        const auto dtype = convert<DType>(object.attr("dtype"));
        if (dtype.code() == DType::record) return std::nullopt;
        return Scalar(dtype, HostView(object, false).bytes().data());
    }
    if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
    if (!PyComplex_Check(raw)) return std::nullopt;
    return std::complex(PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw));
}

std::optional<Operand> as_operand(nb::handle object) {
    if (const auto* native = peek<ArrayObject>(object)) return native->array;
    return as_number(object);
}

std::optional<Operand> plain_operand(nb::handle object) {
    int overflow = 0;
    if (PyLong_Check(object.ptr())) PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    const auto operand = overflow == 0 ? as_operand(object) : std::nullopt;
    return operand && operand->dtype().code() != DType::record ? operand : std::nullopt;
}

Operands::Operands(const nb::tuple& objects)
    : Operands(std::span(&PyTuple_GET_ITEM(objects.ptr(), 0), objects.size())) {}

Operands::Operands(std::span<PyObject* const> objects) {
    const auto first = std::ranges::find_if(objects, peek<ArrayObject>);
    if (first == objects.end()) throw nb::type_error("at least one operand must be an Array");
    model_ = *first;
    for (const nb::handle object : objects) model_ = preferred_model(model_, object);
    for (const nb::handle object : objects) {
        auto operand = as_operand(object);
        if (!operand) {
            operand = convert<Operand>(uploads_.emplace_back(hooks.as_operand(object, model_)));
        }
        operands_.push_back(*operand);
    }
}

void raise_array_error(const ArrayError& error) {
    nb::object type;
    switch (error.kind()) {
        case ArrayError::Kind::type: type = nb::borrow(PyExc_TypeError); break;
        case ArrayError::Kind::value: type = nb::borrow(PyExc_ValueError); break;
        case ArrayError::Kind::index: type = nb::borrow(PyExc_IndexError); break;
        case ArrayError::Kind::overflow: type = nb::borrow(PyExc_OverflowError); break;
        case ArrayError::Kind::zero_division: type = nb::borrow(PyExc_ZeroDivisionError); break;
        case ArrayError::Kind::axis:
            type = nb::module_::import_("numpy.exceptions").attr("AxisError");
            break;
        case ArrayError::Kind::linear_algebra:
            type = nb::module_::import_("numpy.linalg").attr("LinAlgError");
            break;
    }
    PyErr_SetObject(type.ptr(), to_str(error.explanation()).ptr());
}

template <>
Array convert<Array>(nb::handle object) {
    const auto* native = peek<ArrayObject>(object);
    if (!native) refuse_type("an Array", object);
    return native->array;
}

template <>
DType convert<DType>(nb::handle object) {
    const auto& types = numpy_types();
    for (std::size_t code = 0; code < types.size(); ++code) {
        if (object.is(types[code].dtype) || object.is(types[code].scalar))
            return static_cast<DType::Code>(code);
    }
    const nb::object plain = hooks.describe_dtype(object);
    if (!nb::isinstance<nb::tuple>(plain)) return convert<DType>(plain);
    return DType::record_of(nb::cast<std::size_t>(plain[1]), nb::cast<std::uint16_t>(plain[0]));
}

template <>
Dims convert<Dims>(nb::handle object) {
    if (const auto* native = peek<ArrayObject>(object); native && native->array.ndim() > 0)
        return convert<Dims>(object.attr("tolist")());
    // A 0-d array claims to be a sequence.
    const bool is_number = !PyTuple_Check(object.ptr()) &&
                           (!PySequence_Check(object.ptr()) ||
                            nb::getattr(object, "ndim", nb::none()).equal(nb::int_(0)));
    if (is_number) return convert<std::int64_t>(object);
    Dims dims;
    for (const nb::handle item : object) dims.push_back(convert<std::int64_t>(item));
    return dims;
}

template <>
Scalar convert<Scalar>(nb::handle object) {
    const auto number = as_number(object);
    if (!number) refuse_type("a number", object);
    return *number;
}

template <>
Operand convert<Operand>(nb::handle object) {
    const auto operand = as_operand(object);
    if (!operand) refuse_type("an Array or a number", object);
    return *operand;
}

template <>
Order convert<Order>(nb::handle object) {
    const std::string name = object.is_none() ? "C" : nb::str(object).c_str();
    if (name == "C" || name == "c") return Order::c;
    if (name == "F" || name == "f") return Order::fortran;
    throw nb::value_error(("the order is 'C' or 'F', but got '" + name + "'").c_str());
}

}  // namespace anycl::python
