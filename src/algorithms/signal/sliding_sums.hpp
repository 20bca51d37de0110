// The direct sums behind convolve() and correlate().
#pragma once

#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Window i starts at element `first + i` of a signal, and may reach past either of its ends.
struct SlidingWindows {
    std::int64_t first = 0;
    std::int64_t count = 0;
};

/// Returns the sum of the products of each window with the taps. Taps that lie outside the signal
/// are left out. Both vectors have one type, which is not float16.
Array sliding_sums(const Array& signal, const Array& taps, SlidingWindows windows);

}  // namespace anycl::engine
