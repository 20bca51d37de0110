// Sums by bin, for bincount() and histogram().
#pragma once

#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// How often each number below `bins` occurs in a vector of integers from 0 to `bins`, as int64.
Array sum_by_bin(const Array& numbers, std::int64_t bins);
/// The same for the sums of `weights`: a contiguous vector of float32, float64 or 64-bit integers.
/// They are added in a fixed order.
Array sum_by_bin(const Array& numbers, std::int64_t bins, const Array& weights);

}  // namespace anycl::engine
