// The host's numbers as values of OpenCL C's types. Both languages convert by these rules.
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

/// From a name such as "unsigned int" or "float4".
NumberType number_type_named(std::string_view name);
/// NumPy's name for a scalar type: "float32".
std::string dtype_name(NumberType type);

/// Signedness aside, since programs have always passed an int32 for a uint.
bool are_alike(NumberType::Kind left, NumberType::Kind right);

using Number = std::variant<std::int64_t, std::uint64_t, double>;
/// `bytes` holds a number of one of C++'s types.
Number read_number(const void* bytes, NumberType type);

/// Room for any scalar.
using NumberBytes = std::array<std::byte, 8>;

enum class Fit { exact, wrong_kind, out_of_range };

/// Writes `number` as a value of the scalar `type`. An integer serves for a real, but not a real
/// for an integer.
Fit pack(Number number, NumberType type, NumberBytes& bytes);

}  // namespace anycl::runtime
