// Formats numbers as NumPy prints them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <anycl/array/scalar.hpp>

namespace anycl::engine {

/// Formats a number on its own, with the fewest digits that identify it in its type.
std::string format_scalar(const Scalar& number);

/// Formats numbers of one type with one notation and one width, so that they line up in columns.
std::vector<std::string> format_aligned(std::span<const Scalar> numbers);

}  // namespace anycl::engine
