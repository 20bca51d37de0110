#include <random>

#include <gmock/gmock.h>

#include "fuzz/fuzzer.hpp"

namespace anycl::fuzz {
namespace {

void mutate(std::string& bytes, std::mt19937& random) {
    if (bytes.empty()) return;
    // Half of the changes go to the start, where headers are.
    const auto reach = random() % 2 ? bytes.size() : std::min<std::size_t>(bytes.size(), 512);
    const auto at = random() % reach;
    const auto length = std::min<std::size_t>(1 + random() % 8, bytes.size() - at);
    switch (random() % 8) {
        case 0: bytes.resize(at); break;
        case 1: bytes.replace(at, length, length, '\0'); break;
        case 2: bytes.replace(at, length, length, '\xFF'); break;
        case 3: bytes.replace(at, length, bytes.substr(random() % bytes.size(), length)); break;
        default: bytes[at] = static_cast<char>(random());
    }
}

TEST(Mutations, AreTakenOrRefusedWithoutAFault) {
    constexpr int rounds = 1000;
    std::mt19937 random(1);
    int refused = 0;
    for (const auto& seed : seeds()) {
        ASSERT_TRUE(accepts(seed));
        for (int round = 0; round < rounds; ++round) {
            auto bytes = seed;
            for (auto changes = 1 + random() % 4; changes > 0; --changes) mutate(bytes, random);
            ASSERT_NO_THROW(refused += accepts(bytes) ? 0 : 1) << "round " << round;
        }
    }
    EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace anycl::fuzz
