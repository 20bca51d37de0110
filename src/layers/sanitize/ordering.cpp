#include "layers/sanitize/ordering.hpp"

#include <algorithm>
#include <utility>

namespace anycl::layers::sanitize {
namespace {

/// With more unordered commands than this, some count as ordered.
constexpr std::size_t most_chains = 64;

bool any_is_held(const Steps& steps) {
    return std::ranges::any_of(steps, [](const auto& step) { return step->is_held; });
}

}  // namespace

void VectorClock::add(Stamp stamp) {
    if (counts_.size() <= stamp.chain) counts_.resize(stamp.chain + 1);
    counts_[stamp.chain] = std::max(counts_[stamp.chain], stamp.position);
}

void VectorClock::join(const VectorClock& other) {
    for (std::size_t chain = other.counts_.size(); chain-- > 0;) add({chain, other.counts_[chain]});
}

std::shared_ptr<Step> Ordering::enqueue(const std::shared_ptr<QueueOrder>& queue, Action action,
                                        Steps wait_list,
                                        std::function<void(const Step&)> on_admission) {
    auto step = std::make_shared<Step>();
    if ((action == Action::marker || action == Action::barrier) && wait_list.empty()) {
        step->clock = queue->admitted;
        std::ranges::copy_if(held_, std::back_inserter(wait_list),
                             [&](const auto& other) { return other->queue == queue; });
    }
    if (queue->barrier) wait_list.push_back(queue->barrier);
    if (queue->is_in_order || action == Action::barrier) queue->barrier = step;

    step->queue = queue;
    step->predecessors = std::move(wait_list);
    step->on_admission = std::move(on_admission);
    if (any_is_held(step->predecessors)) {
        held_.push_back(step);
    } else {
        admit(*step);
    }
    return step;
}

bool Ordering::would_hold(const QueueOrder& queue, const Steps& wait_list) {
    return (queue.barrier && queue.barrier->is_held) || any_is_held(wait_list);
}

void Ordering::set_user_event(Step& event) {
    event.clock = host_;
    event.is_held = false;
    // A command's predecessors were enqueued before it, so one pass finds all that are free now.
    for (const auto& step : held_) {
        if (!any_is_held(step->predecessors)) admit(*step);
    }
    std::erase_if(held_, [](const auto& step) { return !step->is_held; });
}

VectorClock Ordering::all_admitted() const {
    VectorClock all;
    for (std::size_t chain = 0; chain < chain_lengths_.size(); ++chain)
        all.add({chain, chain_lengths_[chain]});
    return all;
}

void Ordering::admit(Step& step) {
    step.clock.join(host_);
    for (const auto& earlier : std::exchange(step.predecessors, {}))
        step.clock.join(earlier->clock);
    const std::size_t chain = chain_for(step.clock);
    step.stamp = {chain, ++chain_lengths_[chain]};
    step.clock.add(step.stamp);
    step.is_held = false;
    std::exchange(step.queue, nullptr)->admitted.join(step.clock);
    if (const auto notify = std::exchange(step.on_admission, nullptr)) notify(step);
}

std::size_t Ordering::chain_for(const VectorClock& clock) {
    for (std::size_t chain = 0; chain < chain_lengths_.size(); ++chain) {
        if (clock.at(chain) == chain_lengths_[chain]) return chain;
    }
    if (chain_lengths_.size() == most_chains) return overflow_++ % most_chains;
    chain_lengths_.push_back(0);
    return chain_lengths_.size() - 1;
}

}  // namespace anycl::layers::sanitize
