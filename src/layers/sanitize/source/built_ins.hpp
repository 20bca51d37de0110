// What the names of OpenCL C itself mean.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "layers/sanitize/source/program_source.hpp"

namespace anycl::layers::sanitize::opencl_c {

inline constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>=";
inline constexpr std::string_view index_types = "int uint unsigned long ulong size_t";
inline constexpr std::string_view control_words =
    "if else for while do switch case default return break continue goto";

struct Access {
    Certainty reads = Certainty::never;
    Certainty writes = Certainty::never;
};

/// Returns the size of a scalar or vector type that is alike on all devices, or else 0.
std::size_t size_of_type(std::string_view word);
bool is_arithmetic_type(std::string_view word);
bool is_qualifier(std::string_view word);
bool is_work_item_id(std::string_view function);
/// Knows the common names only. To miss one costs precision, and only after an #include.
bool is_built_in(std::string_view word);
/// Returns what a built-in function does with the pointer or image that is one of its arguments.
std::optional<Access> access_by(std::string_view function, std::size_t argument);

}  // namespace anycl::layers::sanitize::opencl_c
