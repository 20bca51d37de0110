#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>
#include <thread>

#include "fixture.hpp"

namespace anycl::test {
namespace {

using Cipher = RandomGenerator::Cipher;
using Words = RandomGenerator::Words;

ANYCL_IN_EACH_VARIANT(Random);

// These answers are from the file kat_vectors of the ciphers' authors.
TEST_P(Random, GivesThePublishedAnswers) {
    const auto first_block = [&](Cipher cipher, const Words& key, const Words& counter) {
        Words block;
        RandomGenerator(cipher, key, counter).bits(queue, 4).read(block);
        return block;
    };
    const Words ones{~0U, ~0U, ~0U, ~0U};
    const Words pi{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
    EXPECT_EQ(first_block(Cipher::philox, {}, {}),
              (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    EXPECT_EQ(first_block(Cipher::philox, {~0U, ~0U}, ones),
              (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
    EXPECT_EQ(first_block(Cipher::philox, {0xa4093822, 0x299f31d0}, pi),
              (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
    EXPECT_EQ(first_block(Cipher::threefry, {}, {}),
              (Words{0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8}));
    EXPECT_EQ(first_block(Cipher::threefry, ones, ones),
              (Words{0x2a881696, 0x57012287, 0xf6c7446e, 0xa16a6732}));
    EXPECT_EQ(first_block(Cipher::threefry, {0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89}, pi),
              (Words{0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84}));
}

TEST_P(Random, CarriesThroughTheCounterAndAdvancesIt) {
    RandomGenerator generator(Cipher::philox, {}, {~0U - 99, ~0U, ~0U, ~0U});
    EXPECT_EQ(generator.bits(queue, 1001).to_vector<std::uint32_t>()[400], 0x6627e8d5);
    EXPECT_EQ(generator.counter(), (Words{151, 0, 0, 0}));
}

TEST_P(Random, MakesEachNumberFromTheBitsAtItsIndex) {
    constexpr std::int64_t count = 70001;
    const auto bits = RandomGenerator(7).bits(queue, 2 * count).to_vector<std::uint32_t>();
    const auto floats =
        RandomGenerator(7).uniform(queue, count, DType::float32, -0.3, 5).to_vector<float>();
    const auto doubles =
        has_float64() ? RandomGenerator(7).uniform(queue, count, DType::float64).to_vector<double>()
                      : std::vector<double>();
    const auto dice =
        RandomGenerator(7).uniform(queue, count, DType::int32, -3, 3).to_vector<int>();
    const auto width = static_cast<float>(5 - static_cast<double>(-0.3F));
    for (std::size_t i = 0; i < count; ++i) {
        ASSERT_EQ(floats[i], std::fma(static_cast<float>(bits[i] >> 8) * 0x1p-24F, width, -0.3F));
        const std::uint64_t wide = std::uint64_t{bits[2 * i + 1]} << 32 | bits[2 * i];
        const double share = static_cast<double>(wide >> 11) * 0x1p-53;
        ASSERT_TRUE(doubles.empty() || doubles[i] == share) << i;
        ASSERT_EQ(dice[i], static_cast<int>(6 * share) - 3);
    }
}

TEST_P(Random, FillsAnyViewAndNothingElse) {
    const auto expected = RandomGenerator(1).uniform(queue, 35, DType::float32).to_vector<float>();
    const Array line = to_device(queue, std::vector<float>(37, -1));
    RandomGenerator(1).fill_uniform(line.slice(Slice{1, -1}));
    const auto filled = line.to_vector<float>();
    EXPECT_EQ(std::vector(filled.begin() + 1, filled.end() - 1), expected);
    EXPECT_EQ(filled.front() + filled.back(), -2);

    const Array table(queue, {5, 7}, DType::float32, Order::fortran);
    RandomGenerator(1).fill_uniform(table);
    EXPECT_EQ(table.to_vector<float>(), expected);
    EXPECT_EQ(RandomGenerator(1)
                  .uniform(queue, 17, DType::complex64)
                  .to_vector<std::complex<float>>()[16],
              std::complex(expected[32], expected[33]));
    EXPECT_EQ(RandomGenerator(1).uniform(queue, {3, 0}, DType::float32).size(), 0);
}

TEST_P(Random, NeverReachesTheUpperBound) {
    const auto seen = [&](DType dtype, double low, double high) {
        const auto drawn =
            RandomGenerator(2).uniform(queue, 500, dtype, low, high).to_vector<float>();
        return std::set(drawn.begin(), drawn.end());
    };
    EXPECT_EQ(seen(DType::float32, 0x1p23, 0x1p23 + 2), (std::set{0x1p23F, 0x1p23F + 1}));
    EXPECT_EQ(seen(DType::float16, -1026, -1024), (std::set{-1026.F, -1025.F}));
    EXPECT_EQ(seen(DType::float32, 3, 3), std::set{3.F});
}

TEST_P(Random, SpreadsIntegersEvenlyOverAnyRange) {
    RandomGenerator generator(3);
    // With only as many random bits as the type has, every third number would come twice as often.
    const auto thirds =
        generator.uniform(queue, 9000, DType::uint64, 0, 3ULL << 62).to_vector<std::uint64_t>();
    EXPECT_NEAR(
        static_cast<double>(std::ranges::count_if(thirds, [](auto n) { return n % 3 == 0; })), 3000,
        200);
    EXPECT_LT(std::ranges::max(thirds), 3ULL << 62);

    using Limits = std::numeric_limits<std::int64_t>;
    const Array any_long(queue, 9000, DType::int64);
    generator.fill_integers(any_long, Limits::min(), Limits::max());
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(any_long.to_vector<std::int64_t>(),
                                                          [](auto n) { return n < 0; })),
                4500, 200);
    const auto bytes =
        generator.uniform(queue, 9000, DType::int8, -128, 128).to_vector<std::int8_t>();
    EXPECT_EQ(std::set(bytes.begin(), bytes.end()).size(), 256);
}

TEST_P(Random, DrawsNormalNumbersByBoxAndMuller) {
    constexpr std::int64_t count = 20000;
    const auto bits = RandomGenerator(4).bits(queue, count).to_vector<std::uint32_t>();
    const auto floats =
        RandomGenerator(4).normal(queue, count, DType::float32, 10, 3).to_vector<float>();
    for (std::size_t i = 0; i < count; i += 2) {
        const double radius =
            3 * std::sqrt(-2 * std::log(static_cast<float>(bits[i] | 1) * 0x1p-32));
        const double angle = 2 * std::numbers::pi * (bits[i + 1] >> 8) * 0x1p-24;
        ASSERT_NEAR(floats[i], 10 + radius * std::cos(angle), 1e-5);
        ASSERT_NEAR(floats[i + 1], 10 + radius * std::sin(angle), 1e-5);
    }
    if (!has_float64()) return;
    auto doubles = RandomGenerator(4).normal(queue, count, DType::float64).to_vector<double>();
    for (std::size_t i = 0; i < count / 2; i += 2) {
        const auto word = [&](std::size_t at) {
            return std::uint64_t{bits[2 * at + 1]} << 32 | bits[2 * at];
        };
        const double radius = std::sqrt(-2 * std::log(static_cast<double>(word(i) | 1) * 0x1p-64));
        const double angle =
            2 * std::numbers::pi * static_cast<double>(word(i + 1) >> 11) * 0x1p-53;
        ASSERT_NEAR(doubles[i], radius * std::cos(angle), 1e-14);
        ASSERT_NEAR(doubles[i + 1], radius * std::sin(angle), 1e-14);
    }
    std::ranges::sort(doubles);
    for (std::size_t i = 0; i < count; ++i)
        ASSERT_NEAR(std::erfc(-doubles[i] / std::numbers::sqrt2) / 2,
                    static_cast<double>(i) / count, 0.012);
}

TEST_P(Random, StaysFiniteWhereTheBitsAreZero) {
    // This counter comes from running Philox backwards from a block of zeros.
    RandomGenerator generator(Cipher::philox, {}, {0x86d9ccce, 0x58dd724a, 0xd942a9da, 0xd9f19ce4});
    ASSERT_EQ(RandomGenerator(Cipher::philox, {}, generator.counter())
                  .bits(queue, 2)
                  .to_vector<std::uint32_t>(),
              std::vector<std::uint32_t>(2));
    EXPECT_NEAR(generator.normal(queue, {}, DType::float32).item().as<double>(), 6.66, 0.01);
}

TEST_P(Random, GivesThreadsDifferentNumbers) {
    if (driver_has_bug("crashes_on_threads"))
        GTEST_SKIP() << "see tests/driver_bugs/crashes_on_threads.c";
    RandomGenerator generator(5);
    const Array table(queue, {4, 50}, DType::float32);
    {
        std::vector<std::jthread> threads;
        threads.reserve(4);
        for (int row = 0; row < 4; ++row) {
            threads.emplace_back([&, row] {
                for (int column = 0; column < 50; ++column)
                    generator.fill_uniform(table.slice({row, column}));
            });
        }
    }
    const auto drawn = table.to_vector<float>();
    EXPECT_EQ(std::set(drawn.begin(), drawn.end()).size(), drawn.size());
}

TEST_P(Random, RefusesWhatItCannotDraw) {
    RandomGenerator generator(6);
    EXPECT_THROW(generator.uniform(queue, 1, DType::uint8, 0, 257), ArrayError);
    EXPECT_THROW(generator.uniform(queue, 1, DType::uint64, -1, 5), ArrayError);
    EXPECT_THROW(generator.uniform(queue, 1, DType::int32, 2, 1), ArrayError);
    EXPECT_THROW(generator.uniform(queue, 1, DType::int32, 0, 2.5), ArrayError);
    EXPECT_THROW(generator.uniform(queue, 1, DType::float32, 2, 1), ArrayError);
    EXPECT_THROW(generator.uniform(queue, 1, DType::float32, -3e38, 3e38), ArrayError);
    EXPECT_THROW(generator.normal(queue, 1, DType::int32), ArrayError);
    EXPECT_THROW(generator.normal(queue, 1, DType::float16, 0, 20000), ArrayError);
    EXPECT_THROW(RandomGenerator(Cipher::philox, {1, 2, 3}, {}), ArrayError);
}

}  // namespace
}  // namespace anycl::test
