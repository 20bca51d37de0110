// What deferral means for a C++ program. tests/python/test_fusion.py has the rules that both share.
#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

struct Deferral : testing::Test {
    Queue queue = queue_with_variant("cpu");
    Array x = to_device(queue, std::vector<float>{1, 4, 9});
    engine::ContextState& context_state = x.storage()->context_state();
    std::int64_t first_launch = context_state.launch_count;

    std::int64_t launches() const { return context_state.launch_count - first_launch; }
};

TEST_F(Deferral, StoresNoTemporaryOfTheStatementThatReads) {
    context_state.pool.reset_peak();
    const std::int64_t in_use = context_state.pool.peak_bytes();
    EXPECT_THAT((sqrt(x) * (x + 1) - x).to_vector<float>(), ElementsAre(1, 6, 21));
    EXPECT_EQ(launches(), 1);
    EXPECT_EQ(context_state.pool.peak_bytes() - in_use, x.nbytes());
}

TEST_F(Deferral, StoresNamedValuesInTheKernelThatComputesThem) {
    const Array root = sqrt(x);
    const Array result = root + 1;
    result.finish();
    EXPECT_THAT(root.to_vector<float>(), ElementsAre(1, 2, 3));
    EXPECT_EQ(launches(), 1);
}

TEST_F(Deferral, EndsWhenTheQueueHandsOutItsHandle) {
    const Array result = x * 2 + 1;
    EXPECT_EQ(launches(), 0);
    EXPECT_NE(queue.raw(), nullptr);
    EXPECT_EQ(launches(), 1);
}

TEST_F(Deferral, EndsBeforeABufferIsHandedOut) {
    const Array result = x * 2;
    queue.fill(x.buffer(), 0.0F);
    EXPECT_THAT(queue.read<float>(result.buffer()), ElementsAre(2, 8, 18));
}

}  // namespace
}  // namespace anycl::test
