#include "array/device/submit.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

// `a[0] = b` must not compile, as it would only rebind a temporary.
static_assert(!std::is_assignable_v<Array, Array> && std::is_assignable_v<Array&, Array>);

ANYCL_IN_EACH_VARIANT(ArrayMemory);

TEST_P(ArrayMemory, MovesLargeArraysWhole) {
    std::vector<std::uint32_t> host((13 << 18) + 5);
    for (std::size_t i = 0; i < host.size(); ++i)
        host[i] = static_cast<std::uint32_t>(i * 2654435761U);
    const Array part = Array(queue, std::ssize(host) + 3, DType::uint32)[Slice{3}];
    part.write(host);
    EXPECT_EQ(queue.read<std::uint32_t>(part.buffer()).back(), host.back());
    EXPECT_TRUE(part.to_vector<std::uint32_t>() == host);
}

TEST_P(ArrayMemory, EmptiesThePoolAndTriesAgainWhenTheDeviceIsFull) {
    const Placement placement(queue);
    const engine::Stream& stream = engine::stream_of(placement);
    const engine::Pool& pool = stream.device_state().context_state->pool;
    std::ignore = Array(placement, 100, DType::uint8);
    const auto fails_while = [&](bool condition) {
        if (condition) throw Error("clEnqueueNDRangeKernel", CL_MEM_OBJECT_ALLOCATION_FAILURE);
        return queue.marker();
    };
    ASSERT_EQ(pool.held_bytes(), 100);
    engine::submit(stream, {}, {}, [&](WaitList) { return fails_while(pool.held_bytes() > 0); });
    EXPECT_EQ(pool.held_bytes(), 0);
    EXPECT_ERROR(engine::submit(stream, {}, {}, [&](WaitList) { return fails_while(true); }),
                 "CL_MEM_OBJECT_ALLOCATION_FAILURE");
}

TEST_P(ArrayMemory, ANewQueueEmptiesThePoolOfAContextWithoutArrays) {
    const auto context_state = [&] {
        const Placement left{Queue(queue.device())};
        std::ignore = Array(left, 100, DType::uint8);
        return left.state().context_state();
    }();
    ASSERT_EQ(context_state->pool.held_bytes(), 100);
    std::ignore = Placement(Queue(queue.context()));
    EXPECT_EQ(context_state->pool.held_bytes(), 0);
}

TEST_P(ArrayMemory, IndicesWrapOrRaise) {
    const Array values = arange(queue, 0, 5, 1, DType::int32);
    values.set({to_device(queue, std::vector{-1, 0})}, 9);
    EXPECT_THAT(values[values > 2].to_vector<int>(), ElementsAre(9, 3, 9));
    EXPECT_ERROR(values[to_device(queue, std::vector<int>(3, -6))],
                 "index -6 is out of bounds for axis 0 with size 5");
}

}  // namespace
}  // namespace anycl::test
