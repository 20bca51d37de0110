// Arrays whose element type the compiler knows.
#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <anycl/array/array.hpp>
#include <anycl/array/promotion.hpp>

namespace anycl {

namespace engine {
/// Throws if reading elements as the type `to` could change their values.
void require_safe_cast(DType from, DType to);
}  // namespace engine

/// A Scalar that also converts to its C++ type.
template <typename Number>
class ScalarOf : public Scalar {
public:
    explicit ScalarOf(const Scalar& scalar) : Scalar(scalar) {}
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): any Scalar may be assigned
    ScalarOf& operator=(const Scalar& scalar) {
        Scalar::operator=(scalar);
        return *this;
    }

    operator Number() const {
        engine::require_safe_cast(dtype(), dtype_of<Number>);
        return as<Number>();
    }
};

/// What operations on typed arrays return: an Array, with the element type that promotion gives.
///
/// Unlike a TypedArray it takes any array, so that `auto c = a + b; c = c.astype(…)` works. The
/// type is checked when elements are read as `Element`, which throws if that could change a value.
template <typename Element>
class ArrayOf : public Array {
public:
    using value_type = Element;

    ArrayOf() = default;
    ArrayOf(Array array) : Array(std::move(array)) {}
    ArrayOf(const ArrayOf&) = default;
    ArrayOf(ArrayOf&&) = default;
    /// As with an Array, only a variable can be assigned.
    ArrayOf& operator=(const ArrayOf&) & = default;
    ArrayOf& operator=(ArrayOf&&) & = default;
    ~ArrayOf() = default;

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): these add the type to Array's

    using Array::to_vector;
    std::vector<Element> to_vector() const {
        engine::require_safe_cast(dtype(), dtype_of<Element>);
        return Array::to_vector<Element>();
    }
    /// Returns the only element.
    ScalarOf<Element> item() const { return ScalarOf<Element>(Array::item()); }

    using Array::astype;
    template <typename Other>
    ArrayOf<Other> astype(std::optional<Order> order = {}) const {
        return Array::astype(dtype_of<Other>, order);
    }
    ArrayOf copy(std::optional<Order> order = {}) const { return Array::copy(order); }

    ArrayOf reshape(const Shape& shape, Order order = Order::c) const {
        return Array::reshape(shape, order);
    }
    ArrayOf ravel(Order order = Order::c) const { return Array::ravel(order); }
    ArrayOf transpose() const { return Array::transpose(); }
    ArrayOf transpose(const Axes& axes) const { return Array::transpose(axes); }
    ArrayOf operator[](const Index& index) const { return Array::operator[](index); }
    ArrayOf operator[](std::initializer_list<Index> indices) const {
        return Array::operator[](indices);
    }

    // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

/// An Array that always has this element type. It serves wherever an Array does.
template <typename Element>
class TypedArray : public ArrayOf<Element> {
public:
    /// Makes an array whose elements are undefined.
    TypedArray(const Placement& placement, const Shape& shape, Order order = Order::c)
        : ArrayOf<Element>(Array(placement, shape, dtype_of<Element>, order)) {}
    /// Makes a view of `array`, and throws if that has another type. astype() converts.
    TypedArray(Array array) : ArrayOf<Element>(std::move(array)) {
        if (this->dtype() == dtype_of<Element>) return;
        throw ArrayError(ArrayError::Kind::type, "expected an array of " +
                                                     dtype_of<Element>.name() +
                                                     ", but got one of " + this->dtype().name());
    }

    /// Returns the only element.
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): here the type is certain
    Element item() const {
        Element element;
        this->read({&element, sizeof element});
        return element;
    }
};

template <typename Element>
TypedArray(ArrayOf<Element>) -> TypedArray<Element>;

namespace engine {

template <DType::Code Code>
struct HostType;
#define ANYCL_DTYPE(code, name, kind, Host, device_type) \
    template <>                                          \
    struct HostType<DType::code> {                       \
        using type = Host;                               \
    };
#include <anycl/detail/dtypes.def>

/// Gives a result the element type `Code`. DType::record stands for a type that is not known.
template <DType::Code Code, typename Result>
auto as_typed(Result result) {
    if constexpr (Code == DType::record) {
        return result;
    } else {
        return ArrayOf<typename HostType<Code>::type>(std::move(result));
    }
}

/// What the compiler knows of an operand of this C++ type. Unless it is a typed array or a plain
/// number, that is nothing, which is again written as DType::record.
template <typename Value>
constexpr OperandType static_type() {
    if constexpr (requires {
                      requires std::derived_from<Value, ArrayOf<typename Value::value_type>>;
                  }) {
        return dtype_of<typename Value::value_type>;
    } else if constexpr (std::same_as<Value, bool>) {
        return {DType::boolean};
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return {std::integral<Value> ? DType::int64 : DType::float64, true};
    } else if constexpr (std::same_as<Value, std::complex<float>> ||
                         std::same_as<Value, std::complex<double>>) {
        return {DType::complex128, true};
    } else {
        return {DType::record};
    }
}

template <typename... Operands>
concept HaveStaticTypes = ((static_type<Operands>().dtype.code() != DType::record) && ...);

template <typename... Operands>
constexpr DType::Code static_common() {
    return result_type_of_numbers(std::array{static_type<Operands>()...}).code();
}

/// An operation that does not take the types throws at run time, so its result stays untyped.
template <Operation What, typename... Operands>
constexpr DType::Code static_result() {
    if (!HaveStaticTypes<Operands...> || sizeof...(Operands) != info_of(What).operands)
        return DType::record;
    const auto loop = find_loop(What, std::array{static_type<Operands>()...});
    return loop ? loop->result.code() : DType::record;
}

}  // namespace engine
}  // namespace anycl
