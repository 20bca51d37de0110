#include <algorithm>
#include <numeric>

#include <anycl/array/random_sampler.hpp>

#include "fixture.hpp"

namespace anycl::test {
namespace {

ANYCL_IN_EACH_VARIANT(Distributions);

TEST_P(Distributions, TakeAStreamForEachDraw) {
    const int count = large_unless_simulated(20000, 500);
    const DrawOptions options{.size = count, .dtype = DType::float32};
    RandomSampler sampler(queue, 7);
    const auto first = sampler.gamma(3, 1, options).to_vector<float>();
    const auto second = sampler.gamma(3, 1, options).to_vector<float>();
    EXPECT_NEAR(std::accumulate(first.begin(), first.end(), 0.0) / count, 3,
                4.5 * std::sqrt(3.0 / count));
    EXPECT_NE(first, second);
    EXPECT_EQ(RandomSampler(queue, 7, 1).gamma(3, 1, options).to_vector<float>(), second);
    EXPECT_THROW(sampler.gamma(-1, 1, options), ArrayError);
}

TEST_P(Distributions, PermuteWithoutLosingANumber) {
    auto numbers = RandomSampler(queue, 7).permutation(1500).to_vector<std::int64_t>();
    std::vector<std::int64_t> ascending(numbers.size());
    std::iota(ascending.begin(), ascending.end(), 0);
    EXPECT_NE(numbers, ascending);
    std::ranges::sort(numbers);
    EXPECT_EQ(numbers, ascending);
}

}  // namespace
}  // namespace anycl::test
