// Counts and weighted sums for each bin, which bincount() and histogram() use.
#pragma once

#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns, as int64, how often each number below `bins` occurs in a vector of integers from 0 to
/// `bins`.
Array sum_by_bin(const Array& numbers, std::int64_t bins);
/// Returns the sum of `weights` for each bin, added in a fixed order. `weights` is a contiguous
/// vector of float32, float64 or 64-bit integers.
Array sum_by_bin(const Array& numbers, std::int64_t bins, const Array& weights);

}  // namespace anycl::engine
