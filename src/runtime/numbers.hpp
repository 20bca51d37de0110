// Converts the host's numbers to OpenCL C's types. C++ and Python both follow these rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include <anycl/detail/number_type.hpp>

namespace anycl::runtime {

using detail::NumberType;

/// Returns the type with a name such as "unsigned int" or "float4".
NumberType number_type_named(std::string_view name);
/// Returns NumPy's name for a scalar type, such as "float32".
std::string dtype_name(NumberType type);

/// Returns whether both kinds are integers or both are floating-point. Signedness is ignored, since
/// programs have always passed an int32 for a uint.
bool are_alike(NumberType::Kind left, NumberType::Kind right);

using Number = std::variant<std::int64_t, std::uint64_t, double>;
/// Reads a number of one of C++'s arithmetic types from `bytes`.
Number read_number(const void* bytes, NumberType type);

/// Storage for any scalar.
using NumberBytes = std::array<std::byte, 8>;

enum class Fit { exact, wrong_kind, out_of_range };

/// Writes `number` as a value of the scalar `type`. An integer converts to a floating-point type,
/// but not the reverse.
Fit pack(Number number, NumberType type, NumberBytes& bytes);

}  // namespace anycl::runtime
