#include "arguments.hpp"

#include "array/device/submit.hpp"
#include "arrays.hpp"
#include "runtime/launch_failure.hpp"
#include "text/strings.hpp"

namespace anycl::python {
namespace {

using Kind = Argument::Kind;
using NumberKind = NumberType::Kind;
using runtime::are_alike;

[[noreturn]] void refuse(const Parameter& parameter, nb::handle value, std::string_view remedy,
                         cl_int code = CL_INVALID_ARG_VALUE) {
    const nb::str given(hooks.describe_argument(value));
    throw Error("clSetKernelArg", code,
                text::concat(runtime::name_argument(parameter.kernel, parameter.index), ": got ",
                             given.c_str(), "; ", remedy));
}

std::string_view remedy_for(Kind wanted, NumberType type) {
    switch (wanted) {
        case Kind::memory: return "pass a Buffer, an Image or SVM, made from host data if need be";
        case Kind::local: return "pass a LocalMemory";
        case Kind::sampler: return "pass a Sampler";
        default: break;
    }
    if (type.is_scalar()) return type.kind == NumberKind::real ? "pass a float" : "pass an integer";
    if (type.is_known()) return "pass a vector of that type, as anycl.cltypes makes them";
    return "its type is not known, so pass a NumPy scalar or call set_scalar_arg_dtypes()";
}

[[noreturn]] void refuse_kind(const Parameter& parameter, nb::handle value) {
    const NumberType type = parameter.type.is_known() ? parameter.type : parameter.declared;
    refuse(parameter, value, remedy_for(parameter.kernel.parameter_kind(parameter.index), type));
}

/// Converts each kind of object that a kernel takes. Returns nullopt for any other value.
std::optional<Argument> from_object(const Parameter& parameter, nb::handle value) {
    if (const auto* memory = peek<Object<Memory>>(value)) {
        // A pool's empty block has a null handle too, but it has not been released.
        if (!memory->handle && nb::cast<bool>(value.attr("_is_released"))) {
            refuse(parameter, value, "it has been released", CL_INVALID_MEM_OBJECT);
        }
        return memory->handle;
    }
    if (value.is_none()) return nullptr;
    if (const auto* local = peek<LocalMemory>(value)) return *local;
    if (const auto* svm = peek<SvmPointer>(value)) {
        if (svm->is_released) refuse(parameter, value, "it has been released");
        return Argument(Kind::svm, at<void*>(svm->address), 0);
    }
    if (const auto* sampler = peek<Object<Sampler>>(value)) return sampler->handle;
    if (const auto* queue = peek<Object<Queue>>(value)) {
        if (!(queue->handle.info<CL_QUEUE_PROPERTIES>() & CL_QUEUE_ON_DEVICE)) {
            refuse_kind(parameter, value);
        }
        return Argument(Kind::raw, &queue->handle.raw(), sizeof(cl_command_queue));
    }
    return std::nullopt;
}

}  // namespace

Argument ArgumentStorage::convert(const Parameter& parameter, nb::handle value) {
    const NumberType& type = parameter.type;
    const NumberType& declared = parameter.declared;
    if (declared.is_known()) {
        if (type.is_known() &&
            (!are_alike(type.kind, declared.kind) || type.size() != declared.width)) {
            refuse(parameter, value, "set_scalar_arg_dtypes() has declared another type for it");
        }
        return from_number(parameter, value, declared);
    }
    if (type.is_known()) {
        const bool is_plain = PyLong_Check(value.ptr()) || PyFloat_CheckExact(value.ptr());
        return is_plain && type.is_scalar() ? from_number(parameter, value, type)
                                            : from_bytes(parameter, value);
    }
    const Kind wanted = parameter.kernel.parameter_kind(parameter.index);
    if (const auto argument = from_object(parameter, value)) {
        const Kind given = argument->kind();
        const bool is_pointer = given == Kind::memory || given == Kind::svm;
        if (wanted != Kind::raw && is_pointer != (wanted == Kind::memory)) {
            if (given != Kind::raw) refuse_kind(parameter, value);
        }
        return *argument;
    }
    if (const auto* object = peek<ArrayObject>(value)) {
        if (wanted != Kind::memory && wanted != Kind::raw) refuse_kind(parameter, value);
        try {
            return object->array;
        } catch (const ArrayError& error) {
            refuse(parameter, value, error.explanation());
        }
    }
    if (const auto* data = peek<BaseData>(value)) {
        if (wanted != Kind::memory && wanted != Kind::raw) refuse_kind(parameter, value);
        return engine::base_argument(data->array);
    }
    if (wanted != Kind::value && wanted != Kind::raw) refuse_kind(parameter, value);
    return from_bytes(parameter, value);
}

Argument ArgumentStorage::from_number(const Parameter& parameter, nb::handle value,
                                      NumberType type) {
    const Fit fit = pack(value, type, number_);
    if (fit == Fit::wrong_kind) refuse_kind(parameter, value);
    if (fit == Fit::out_of_range) refuse(parameter, value, "it is out of that type's range");
    return {Kind::value, number_.data(), type.width};
}

Argument ArgumentStorage::from_bytes(const Parameter& parameter, nb::handle value) {
    const NumberType& type = parameter.type;
    const int flags = PyBUF_ANY_CONTIGUOUS | (type.is_known() ? PyBUF_FORMAT : 0);
    if (PyObject_GetBuffer(value.ptr(), &view_, flags) != 0) {
        PyErr_Clear();
        refuse_kind(parameter, value);
    }
    has_view_ = true;
    const auto size = static_cast<std::size_t>(view_.len);
    const Argument argument(Kind::value, view_.buf, size);
    if (!type.is_known()) return argument;

    // The bytes from struct.pack() have no type to compare with the parameter's.
    const bool is_packed = PyBytes_Check(value.ptr()) || PyByteArray_Check(value.ptr());
    if (!is_packed && !are_alike(type.kind, kind_of_format(view_.format))) {
        refuse_kind(parameter, value);
    }
    if (size == type.size()) return argument;
    if (!is_packed && type.is_scalar() && view_.ndim == 0) {
        return from_number(parameter, value, type);
    }
    refuse(parameter, value,
           text::concat("it has ", text::counted(size, "byte"), ", not ", type.size()),
           CL_INVALID_ARG_SIZE);
}

}  // namespace anycl::python
