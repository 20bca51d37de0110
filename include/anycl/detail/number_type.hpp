// OpenCL C's number types, which a kernel launch compares with those of its arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace anycl::detail {

/// A scalar or vector type. The default value stands for any other type, or an unknown one.
struct NumberType {
    enum class Kind : char { other = 0, signed_integer = 'i', unsigned_integer = 'u', real = 'f' };

    Kind kind = Kind::other;
    /// The size of one element in bytes.
    std::uint8_t width = 0;
    /// The number of elements, with the padding: an int3 has 4.
    std::uint8_t lanes = 1;

    template <typename Value>
    static constexpr NumberType of() {
        if (!std::is_arithmetic_v<Value>) return {};
        const Kind integer =
            std::is_signed_v<Value> ? Kind::signed_integer : Kind::unsigned_integer;
        return {std::is_floating_point_v<Value> ? Kind::real : integer,
                static_cast<std::uint8_t>(sizeof(Value))};
    }

    bool is_known() const { return kind != Kind::other; }
    bool is_scalar() const { return is_known() && lanes == 1; }
    bool is_real() const { return kind == Kind::real; }
    std::size_t size() const { return std::size_t{width} * lanes; }
};

}  // namespace anycl::detail
