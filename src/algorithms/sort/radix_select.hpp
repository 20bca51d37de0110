// Selects a few order statistics of long rows, without sorting them.
#pragma once

#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns whether radix_select() takes so many ranks of each row of a matrix, and beats a sort.
bool suits_radix_select(const Array& rows, std::int64_t ranks);

/// Returns the elements that a sort of each row would put at the positions `ranks`. That is a
/// vector for all rows, or a matrix with a row for each. The positions must be in range.
Array radix_select(const Array& rows, const Array& ranks);

}  // namespace anycl::engine
