// The vector clocks against a plain search of the graph.
#include "layers/sanitize/ordering.hpp"

#include <bitset>
#include <random>

#include <gtest/gtest.h>

namespace anycl::layers::sanitize {
namespace {

constexpr std::size_t command_count = 60;
using CommandSet = std::bitset<command_count>;

struct ModelQueue {
    std::shared_ptr<QueueOrder> order = std::make_shared<QueueOrder>();
    /// These sets hold commands with all that comes before them.
    CommandSet all;
    CommandSet barrier;
};

void check_random_program(unsigned seed) {
    std::mt19937 random(seed);
    std::array<ModelQueue, 3> queues;
    queues[0].order->is_in_order = false;
    Ordering ordering;
    Steps steps;
    std::vector<CommandSet> reach;
    CommandSet observed;
    for (std::size_t index = 0; index < command_count; ++index) {
        ModelQueue& queue = queues[random() % queues.size()];
        const Action action =
            std::array{Action::launch, Action::read, Action::marker, Action::barrier}[random() % 4];
        CommandSet before = observed | (queue.order->is_in_order ? queue.all : queue.barrier);
        Steps wait_list;
        while (index > 0 && random() % 3 == 0) {
            const std::size_t earlier = random() % index;
            wait_list.push_back(steps[earlier]);
            before |= reach[earlier];
        }
        if (action >= Action::marker && wait_list.empty()) before |= queue.all;
        queue.all |= reach.emplace_back(before.set(index));
        if (action == Action::barrier) queue.barrier = before;

        steps.push_back(ordering.enqueue(queue.order, action, wait_list, {}));
        for (std::size_t earlier = 0; earlier < index; ++earlier)
            ASSERT_EQ(steps.back()->clock.includes(steps[earlier]->stamp), before[earlier]) << seed;
        if (random() % 10 == 0) {
            const std::size_t awaited = random() % steps.size();
            ordering.observe(steps[awaited]->clock);
            observed |= reach[awaited];
        }
    }
}

TEST(Ordering, AgreesWithTheGraphOnRandomPrograms) {
    for (unsigned seed = 0; seed < 200; ++seed) check_random_program(seed);
}

TEST(Ordering, AHeldCommandFollowsWhatTheHostSawBeforeItSetTheEvent) {
    Ordering ordering;
    const auto first = std::make_shared<QueueOrder>();
    const auto second = std::make_shared<QueueOrder>();
    const auto gate = std::make_shared<Step>();
    int admissions = 0;
    const auto count = [&admissions](const Step&) { ++admissions; };
    const auto held = ordering.enqueue(first, Action::launch, {gate}, count);
    const auto behind = ordering.enqueue(first, Action::read, {}, count);
    const auto awaited = ordering.enqueue(second, Action::write, {}, {});
    const auto unordered = ordering.enqueue(second, Action::write, {}, {});
    ordering.observe(awaited->clock);
    EXPECT_EQ(admissions, 0);

    ordering.set_user_event(*gate);
    EXPECT_EQ(admissions, 2);
    EXPECT_TRUE(held->clock.includes(awaited->stamp));
    EXPECT_TRUE(behind->clock.includes(held->stamp));
    EXPECT_FALSE(behind->clock.includes(unordered->stamp));
}

TEST(Ordering, PastItsChainsItLosesNoOrder) {
    Ordering ordering;
    const auto queue = std::make_shared<QueueOrder>(QueueOrder{false});
    Steps steps;
    for (int i = 0; i < 500; ++i) steps.push_back(ordering.enqueue(queue, Action::launch, {}, {}));
    for (const auto& step : steps)
        EXPECT_TRUE(ordering.enqueue(queue, Action::read, {step}, {})->clock.includes(step->stamp));
}

}  // namespace
}  // namespace anycl::layers::sanitize
