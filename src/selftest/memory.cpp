#include <algorithm>

#include "selftest/checks.hpp"

namespace anycl::selftest {
namespace {

/// Each command depends on the one before it, and the host waits only at the end.
void take_turns(Bench& bench, const Queue& first, const Queue& second) {
    auto values = bench.integers<std::uint32_t>(bench.length(), 0, 1 << 30);
    const Array here = to_device(first, values);
    const Array there = here.with_placement(second);
    std::vector<Array> seen;
    bench.step("x *= 3, x += k and x * 3 in turns");
    for (std::uint32_t round = 1; round <= 6; ++round) {
        here *= 3;
        there += round;
        seen.push_back(there * 3);
    }
    for (std::uint32_t round = 1; round <= seen.size(); ++round) {
        for (std::uint32_t& value : values) value = value * 3 + round;
        bench.gives(seen[round - 1], mapped(values, [](std::uint32_t value) { return value * 3; }));
    }
    bench.gives(here, values);
}

}  // namespace

void check_transfers(Bench& bench) {
    // Long transfers go through pinned memory, in pieces.
    const auto room = bench.device().info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(std::uint32_t);
    auto words = bench.integers<std::uint32_t>(
        static_cast<int>(std::min<cl_ulong>(room / 2, 2'500'009)), 0, 0xFFFFFFFF);
    bench.step("a long array there and back");
    const Array x = bench.upload(words);
    bench.gives(x, words);

    bench.step("a write at an offset");
    const auto patch = bench.integers<std::uint32_t>(1031, 0, 0xFFFFFFFF);
    x[Slice{5, 5 + 1031}].write(patch);
    std::ranges::copy(patch, words.begin() + 5);
    bench.gives(x, words);

    bench.step("full(7)").gives(full(bench.queue(), bench.length(), 7, DType::int16),
                                std::vector<std::int16_t>(bench.length(), 7));
}

void check_two_queues(Bench& bench) {
    take_turns(bench, bench.queue(), Queue(bench.queue().context(), bench.device()));
}

void check_out_of_order(Bench& bench) {
    constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    require((bench.device().info<CL_DEVICE_QUEUE_PROPERTIES>() & out_of_order) != 0,
            "out-of-order queues");
    const Queue queue(bench.queue().context(), bench.device(), out_of_order);
    take_turns(bench, queue, queue);
}

}  // namespace anycl::selftest
