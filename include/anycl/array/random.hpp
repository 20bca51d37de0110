// Random numbers that are generated on the device.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include <anycl/array/array.hpp>

namespace anycl {

/// This counter-based generator enciphers a counter, which each fill advances. An element depends
/// only on the key, the counter and its index in C order. So every device gives the same bits,
/// integers and uniform numbers, and the same normal numbers up to rounding. Threads may share a
/// generator. It is not fit for cryptography.
class RandomGenerator {
public:
    /// The ciphers are Philox4x32-10 and Threefry4x32-20, of Salmon, Moraes, Dror and Shaw (2011).
    enum class Cipher { philox, threefry };
    /// The least significant word comes first.
    using Words = std::array<std::uint32_t, 4>;

    /// The seed is the key, and the counter starts at zero.
    explicit RandomGenerator(std::uint64_t seed, Cipher cipher = Cipher::philox);
    /// Philox's key has two words, so the others must be zero.
    RandomGenerator(Cipher cipher, const Words& key, const Words& counter);

    Cipher cipher() const { return cipher_; }
    const Words& key() const { return key_; }
    /// Returns the counter at which the next fill starts.
    Words counter() const;

    /// Draws from [`low`, `high`), with both bounds rounded to the array's type. Equal bounds give
    /// `low`. The parts of a complex number are drawn separately.
    void fill_uniform(const Array& array, const Scalar& low = 0, const Scalar& high = 1);
    /// Draws from [`lowest`, `highest`], so that the bounds can span the whole type. No value is
    /// favoured by more than one part in 2^32.
    void fill_integers(const Array& array, const Scalar& lowest, const Scalar& highest);
    void fill_normal(const Array& array, double mean = 0, double deviation = 1);

    Array uniform(const Placement& placement, const Shape& shape, DType dtype,
                  const Scalar& low = 0, const Scalar& high = 1);
    Array normal(const Placement& placement, const Shape& shape, DType dtype, double mean = 0,
                 double deviation = 1);
    /// Returns the cipher's raw output, as uint32.
    Array bits(const Placement& placement, const Shape& shape);

private:
    struct Distribution;

    void fill(const Array& array, const Distribution& distribution);

    Cipher cipher_;
    Words key_;
    Words first_counter_;
    std::atomic<std::uint64_t> used_blocks_ = 0;
};

}  // namespace anycl
