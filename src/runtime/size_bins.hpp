// The size classes of PyOpenCL's pools.
#pragma once

#include <bit>
#include <cstddef>

namespace anycl::runtime {

/// Sizes share a bin if they agree in their highest set bit and the `leading_bits` after it.
struct SizeBins {
    unsigned leading_bits = 0;

    constexpr std::size_t bin_of(std::size_t size) const {
        const auto exponent = static_cast<std::size_t>(std::bit_width(size | 1)) - 1;
        const std::size_t leading = exponent >= leading_bits ? size >> (exponent - leading_bits)
                                                             : size << (leading_bits - exponent);
        return exponent << leading_bits | (leading & low_bits(leading_bits));
    }

    /// Returns the largest size in a bin.
    constexpr std::size_t size_of(std::size_t bin) const {
        const std::size_t exponent = bin >> leading_bits;
        const std::size_t leading = std::size_t{1} << leading_bits | (bin & low_bits(leading_bits));
        if (exponent < leading_bits) return leading >> (leading_bits - exponent);
        return leading << (exponent - leading_bits) | low_bits(exponent - leading_bits);
    }

    constexpr std::size_t round_up(std::size_t size) const { return size_of(bin_of(size)); }

    static constexpr std::size_t low_bits(std::size_t count) {
        return (std::size_t{1} << count) - 1;
    }
};

}  // namespace anycl::runtime
