// Launches on arrays: the engine's own at their limits, and those of the user's kernels.
#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "array/device/state.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::Each;
using testing::HasSubstr;

TEST(LongLaunches, GiveTheSameResultsWhenSplit) {
    const Queue queue = with_special_kernels(queue_with_variant("gpu"));
    const Placement placement(queue);
    // This limit splits each launch below, as one of over 2^31 work-items would be split.
    engine::stream_of(placement).device_state().launch_bits = 10;
    constexpr int rows = 2500;
    constexpr int columns = 7;
    std::vector<int> host(std::size_t{rows} * columns);
    for (int i = 0; int& value : host) value = i++ * 37 % 101;
    const Array flat = to_device(queue, host);
    const Array table = flat.reshape({rows, columns});

    std::vector<int> running(host.size());
    std::partial_sum(host.begin(), host.end(), running.begin());
    EXPECT_EQ(cumsum(flat).to_vector<int>(), running);

    std::vector<int> sums;
    std::vector<int> sorted = host;
    for (auto row = sorted.begin(); row != sorted.end(); row += columns) {
        sums.push_back(std::accumulate(row, row + columns, 0));
        std::sort(row, row + columns);
    }
    EXPECT_EQ(sum(table, {.axes = 1}).to_vector<int>(), sums);
    EXPECT_EQ(sort(table).to_vector<int>(), sorted);
    EXPECT_EQ(flat.copy().to_vector<int>(), host);
    EXPECT_EQ(table.transpose().copy(Order::c).transpose().to_vector<int>(), host);
}

struct OwnKernels : testing::Test {
    Queue queue = queue_with_variant("cpu");
    Kernel fill = Program(queue.context(), R"(
        kernel void fill(global float* x, float value) { x[get_global_id(0)] = value; })")
                      .build()
                      .kernel("fill");
    Array x = zeros(queue, 8, DType::float32);
};

TEST_F(OwnKernels, AreOrderedBetweenQueuesEitherWay) {
    if (driver_has_bug("flush_blocks")) GTEST_SKIP() << "see tests/driver_bugs/flush_blocks.c";
    const Queue other(queue.context());
    (x + x).finish();
    for (const bool sets_first : {false, true}) {
        const UserEvent gate(queue.context());
        const float value = sets_first ? 2 : 1;
        if (sets_first) {
            fill.set_argument(0, x);
            fill.set_argument(1, value);
            fill.enqueue(other, 8, gate);
        } else {
            fill(other, 8, gate, x, value);
        }
        const Array twice = x + x;
        queue.flush();
        // This leaves time for an unordered sum to run too early.
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        gate.complete();
        EXPECT_THAT(twice.to_vector<float>(), Each(2 * value));
    }
}

TEST_F(OwnKernels, PassTheirFailureOn) {
    const UserEvent gate(queue.context());
    gate.set_status(CL_OUT_OF_RESOURCES);
    fill(queue, 8, gate, x, 1.0F);
    const Array twice = x + x;
    EXPECT_ERROR(twice.to_vector<float>(), "failed with CL_OUT_OF_RESOURCES");
    EXPECT_ERROR(twice.finish(), "failed with CL_OUT_OF_RESOURCES");
}

TEST_F(OwnKernels, WarnOnceOfAnArrayOfAnotherType) {
    const Array integers = x.view(DType::int32);
    testing::internal::CaptureStderr();
    fill(queue, 8, x, 1.0F);
    fill(queue, 8, integers, 1.0F);
    fill(queue, 8, integers, 1.0F);
    const std::string warnings = testing::internal::GetCapturedStderr();
    EXPECT_THAT(warnings, HasSubstr("('x', global float*): got an array of int32"));
    EXPECT_EQ(std::ranges::count(warnings, '\n'), 1);
}

}  // namespace
}  // namespace anycl::test
