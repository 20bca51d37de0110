#include <cmath>
#include <numbers>

#include "selftest/checks.hpp"

namespace anycl::selftest {
namespace {

constexpr std::uint32_t philox_seed = 20111112;

/// Returns the word at `index` in the stream of Philox4x32-10.
std::uint32_t philox_word(int index) {
    RandomGenerator::Words block{static_cast<std::uint32_t>(index / 4)};
    for (std::uint32_t round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{block[0]} * 0xD2511F53;
        const std::uint64_t second = std::uint64_t{block[2]} * 0xCD9E8D57;
        block = {static_cast<std::uint32_t>(second >> 32) ^ block[1] ^
                     (philox_seed + round * 0x9E3779B9),
                 static_cast<std::uint32_t>(second),
                 static_cast<std::uint32_t>(first >> 32) ^ block[3] ^ (round * 0xBB67AE85),
                 static_cast<std::uint32_t>(first)};
    }
    return block[index % 4];
}

float philox_fraction(int index) { return static_cast<float>(philox_word(index) >> 8) * 0x1p-24F; }

/// The Box-Muller transform makes a pair of numbers from a pair of words.
double philox_normal(int index) {
    const double radius = std::sqrt(-2 * std::log((philox_word(index & ~1) | 1) * 0x1p-32));
    const double angle = 2 * std::numbers::pi * philox_fraction(index | 1);
    return radius * (index % 2 == 0 ? std::cos(angle) : std::sin(angle));
}

}  // namespace

void check_random(Fixture& fixture) {
    constexpr int length = 4099;
    fixture.step("uniform numbers")
        .expect_equal(RandomGenerator(philox_seed).uniform(fixture.queue(), length, DType::float32),
                      tabulated(length, philox_fraction));
    // The root magnifies the rounding of a logarithm that is close to zero.
    fixture.step("normal numbers")
        .expect_near(RandomGenerator(philox_seed).normal(fixture.queue(), length, DType::float32),
                     tabulated(length, philox_normal), {.absolute = 1e-3});
}

}  // namespace anycl::selftest
