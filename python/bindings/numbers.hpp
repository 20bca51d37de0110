// OpenCL C's number types, and Python's numbers as values of them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "objects.hpp"

namespace anycl::python {

/// A scalar or vector type. The default stands for any other, or for one that is not known.
struct NumberType {
    enum class Kind : char { other = 0, signed_integer = 'i', unsigned_integer = 'u', real = 'f' };

    Kind kind = Kind::other;
    /// Of one element, in bytes.
    std::size_t width = 0;
    /// With the padding: 4 for an int3.
    std::size_t lanes = 1;

    /// From a name such as "unsigned int" or "float4".
    static NumberType named(std::string_view name);
    /// The kind of the elements, from a format of the buffer protocol.
    static Kind kind_of_format(std::string_view format);

    bool is_known() const { return kind != Kind::other; }
    bool is_scalar() const { return is_known() && lanes == 1; }
    std::size_t size() const { return width * lanes; }
};

/// Room for any scalar.
using NumberBytes = std::array<std::byte, 8>;

enum class Fit { exact, wrong_kind, out_of_range };

/// Writes `number` as a value of the scalar `type`. An integer serves for a real, but not a real
/// for an integer.
Fit pack(nb::handle number, NumberType type, NumberBytes& bytes);

}  // namespace anycl::python
