// Prints an Array, Dims, Scalar or DType to a stream, in the format of Python's print() with NumPy.
#pragma once

#include <concepts>
#include <iosfwd>
#include <string>

#include <anycl/array/array.hpp>

namespace anycl {
namespace detail {

std::string printed(const Array& array);
std::string printed(const Scalar& scalar);
inline std::string printed(const Dims& dims) { return dims.to_string(); }
inline std::string printed(DType dtype) { return dtype.name(); }

/// Only the four types themselves convert to this, and not the numbers that convert to them.
struct Printable {
    template <typename Value>
        requires std::derived_from<Value, Array> || std::same_as<Value, Dims> ||
                 std::same_as<Value, Scalar> || std::same_as<Value, DType>
    Printable(const Value& value) : text(printed(value)) {}

    std::string text;
};

}  // namespace detail

/// Printing an array waits for its elements. Of more than 1000, only the first and last three along
/// each axis are transferred and shown. The stream's precision is ignored.
///
/// This is a template and takes a conversion, so that an operator<< of your own is preferred.
template <typename = void>
std::ostream& operator<<(std::ostream& stream, const detail::Printable& value) {
    return stream << value.text;
}

/// Without this, `DType::float32` would print as a character.
template <std::same_as<DType::Code> Code>
std::ostream& operator<<(std::ostream& stream, Code code) {
    return stream << DType(code).name();
}

}  // namespace anycl
