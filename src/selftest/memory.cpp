#include <algorithm>

#include "selftest/checks.hpp"

namespace anycl::selftest {
namespace {

/// Each command depends on the one before it, and the host waits only at the end.
void take_turns(Fixture& fixture, const Queue& first, const Queue& second) {
    auto values = fixture.integers<std::uint32_t>(fixture.length(), 0, 1 << 30);
    const Array here = to_device(first, values);
    const Array there = here.with_placement(second);
    std::vector<Array> seen;
    fixture.step("x *= 3, x += k and x * 3 in turns");
    for (std::uint32_t round = 1; round <= 6; ++round) {
        here *= 3;
        there += round;
        seen.push_back(there * 3);
    }
    for (std::uint32_t round = 1; round <= seen.size(); ++round) {
        for (std::uint32_t& value : values) value = value * 3 + round;
        fixture.expect_equal(seen[round - 1],
                             mapped(values, [](std::uint32_t value) { return value * 3; }));
    }
    fixture.expect_equal(here, values);
}

}  // namespace

void check_transfers(Fixture& fixture) {
    // Long transfers go through pinned memory, in chunks.
    const auto room = fixture.device().info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(std::uint32_t);
    auto words = fixture.integers<std::uint32_t>(
        static_cast<int>(std::min<cl_ulong>(room / 2, 2'500'009)), 0, 0xFFFFFFFF);
    fixture.step("a long array there and back");
    const Array x = fixture.upload(words);
    fixture.expect_equal(x, words);

    fixture.step("a write at an offset");
    const auto patch = fixture.integers<std::uint32_t>(1031, 0, 0xFFFFFFFF);
    x[Slice{5, 5 + 1031}].write(patch);
    std::ranges::copy(patch, words.begin() + 5);
    fixture.expect_equal(x, words);

    fixture.step("full(7)").expect_equal(full(fixture.queue(), fixture.length(), 7, DType::int16),
                                         std::vector<std::int16_t>(fixture.length(), 7));
}

void check_two_queues(Fixture& fixture) {
    take_turns(fixture, fixture.queue(), Queue(fixture.queue().context(), fixture.device()));
}

void check_out_of_order(Fixture& fixture) {
    constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    require((fixture.device().info<CL_DEVICE_QUEUE_PROPERTIES>() & out_of_order) != 0,
            "out-of-order queues");
    const Queue queue(fixture.queue().context(), fixture.device(), out_of_order);
    take_turns(fixture, queue, queue);
}

}  // namespace anycl::selftest
