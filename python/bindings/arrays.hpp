// Converts arrays, dtypes and operands between Python and the engine.
#pragma once

#include <optional>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <anycl/array.hpp>

#include "array/small_list.hpp"
#include "conversions.hpp"

namespace anycl::python {

struct ArrayObject {
    Array array;
    /// This overrides the size in bytes. It is null unless a subclass has assigned `nbytes`.
    nb::object nbytes = {};
    /// This is the ndarray that owns the memory. It is null unless this ndarray is a view.
    nb::object base = {};
    /// Only an ndarray can be read-only.
    bool is_read_only = false;
};

// array_wrapping.cpp says how these choose the class.

/// Returns the result of a computation. It is an ndarray or a scalar if its placement says so.
nb::object wrap(Array array);
/// Does the same for a newly made array, which is not a scalar even if it is 0-d.
nb::object wrap_new(Array array);
/// Returns a result that was computed from `model`, in its class and with a subclass's attributes.
nb::object wrap_like(nb::handle model, Array array);
/// Does the same for a view or a copy of `model`, which is a scalar only if `model` is.
nb::object wrap_derived(nb::handle model, Array array);
/// Gives another array the class of `self`.
nb::object own(nb::handle self, nb::handle other);
/// Returns a view in one of the package's own classes, or in a user's subclass of one.
nb::object as_class(nb::handle self, const nb::type_object& type);
/// Returns the operand whose class a result gets: the first, unless only the second is an ndarray.
nb::handle preferred_model(nb::handle first, nb::handle second);
bool is_ndarray(nb::handle object);
/// Tests for an ndarray that stands for one of NumPy's scalars, and so is a value.
bool is_scalar(nb::handle object);
/// Returns the array for a write. It raises ValueError if the object is read-only.
const Array& writable(nb::handle object);

/// Returns a numpy.dtype.
nb::object wrap(DType dtype);
nb::object wrap(const Dims& dims);

/// Returns nullopt unless the object is a Python or NumPy scalar.
std::optional<Scalar> as_number(nb::handle object);
/// Returns nullopt unless the object is a scalar or an Array. An Array must outlive the result.
std::optional<Operand> as_operand(nb::handle object);
/// Does the same, but not for a record, nor for an integer beyond int64.
std::optional<Operand> plain_operand(nb::handle object);

/// The operands of one call. Host arrays and lists among them are uploaded.
class Operands {
public:
    explicit Operands(std::span<PyObject* const> objects);
    explicit Operands(const nb::tuple& objects);

    operator std::span<const Operand>() const { return operands_; }
    const Operand& operator[](std::size_t index) const { return operands_[index]; }
    std::size_t size() const { return operands_.size(); }
    /// Returns the Array among the operands whose class the result gets.
    nb::handle model() const { return model_; }

private:
    engine::SmallList<Operand, 64> operands_;
    std::vector<nb::object> uploads_;
    nb::handle model_;
};

/// Sets the Python exception that NumPy would raise.
void raise_array_error(const ArrayError& error);

/// Returns the null-terminated type slots for the operators and for indexing.
const PyType_Slot* array_slots();

#define ANYCL_ARRAY_TYPES(X) X(Array) X(Placement) X(DType) X(Dims) X(Scalar) X(Operand) X(Order)

#define ANYCL_DECLARE(Type) \
    template <>             \
    Type convert<Type>(nb::handle object);
ANYCL_ARRAY_TYPES(ANYCL_DECLARE)
#undef ANYCL_DECLARE

inline ArrayArg convert_array_arg(nb::handle object) { return convert<Array>(object); }

template <typename Type>
std::optional<Type> convert_optional(nb::handle object) {
    return object.is_none() ? std::nullopt : std::optional(convert<Type>(object));
}

template <typename Type, Type (*Convert)(nb::handle)>
struct TwoWayCaster : LateCaster<Type, Convert> {
    static nb::handle from_cpp(Type value, nb::rv_policy, nb::detail::cleanup_list*) noexcept {
        try {
            if constexpr (requires { value.has_value(); }) {
                return (value ? wrap(std::move(*value)) : nb::none()).release();
            } else {
                return wrap(std::move(value)).release();
            }
        } catch (...) {
            raise_current_exception();
            return {};
        }
    }
};

}  // namespace anycl::python

namespace nanobind::detail {

#define ANYCL_CASTER(Type)                                                                  \
    template <>                                                                             \
    struct type_caster<anycl::Type>                                                         \
        : anycl::python::TwoWayCaster<anycl::Type, anycl::python::convert<anycl::Type>> {}; \
    template <>                                                                             \
    struct has_arg_defaults<anycl::Type> : std::true_type {};                               \
    template <>                                                                             \
    struct type_caster<std::optional<anycl::Type>>                                          \
        : anycl::python::TwoWayCaster<std::optional<anycl::Type>,                           \
                                      anycl::python::convert_optional<anycl::Type>> {};
ANYCL_ARRAY_TYPES(ANYCL_CASTER)
#undef ANYCL_CASTER

template <>
struct type_caster<anycl::ArrayArg>
    : anycl::python::LateCaster<anycl::ArrayArg, anycl::python::convert_array_arg> {};
template <>
struct has_arg_defaults<anycl::ArrayArg> : std::true_type {};

}  // namespace nanobind::detail
