#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

ANYCL_VARIANTS_OF(Elementwise, WithSpecialKernels);

TEST_P(Elementwise, AddsAtEverySizeAndAlignment) {
    const auto host = random_values<int>(5000, -1000, 1000);
    const Array values = to_device(queue, host);
    for (const std::int64_t size : {0, 1, 3, 4, 5, 1023, 1024, 1025, 4099}) {
        for (const std::int64_t start : {0, 1}) {
            const Array part = values.slice(Slice{start, start + size});
            std::vector<int> expected;
            for (std::int64_t i = 0; i < size; ++i) expected.push_back(2 * host[start + i]);
            ASSERT_EQ((part + part).to_vector<int>(), expected) << size << " from " << start;
        }
    }
}

TEST_P(Elementwise, FollowsStridesAndBroadcasts) {
    const Array square = arange(queue, 0, 4, 1, DType::int32).reshape({2, 2});
    EXPECT_THAT((square + square.transpose()).to_vector<int>(), ElementsAre(0, 3, 3, 6));
    const Array wide = arange(queue, 0, 8, 1, DType::int32).reshape({2, 4});
    EXPECT_THAT((wide + square.slice({Slice{}, Slice{1, 2}})).to_vector<int>(),
                ElementsAre(1, 2, 3, 4, 7, 8, 9, 10));
}

TEST_P(Elementwise, ReadsAnOverlapBeforeItWrites) {
    const Array values = arange(queue, 0, 5, 1, DType::int32);
    values.slice(Slice{1}) += values.slice(Slice{.stop = -1});
    EXPECT_THAT(values.to_vector<int>(), ElementsAre(0, 1, 3, 5, 7));
}

}  // namespace
}  // namespace anycl::test
