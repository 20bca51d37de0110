// Knows which commands OpenCL guarantees to end before which others.
//
// Commands are dealt to chains, in each of which every command follows the one before. A vector
// clock then says, for each chain, how many of its commands come earlier. All threads of the host
// share one clock, which can hide a race but never invents one.
//
// A command behind a user event is held, because what the host does before it sets that event
// comes before the command too.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "layers/signature.hpp"

namespace anycl::layers::sanitize {

/// A command's position in its chain, from 1.
struct Stamp {
    std::size_t chain = 0;
    std::uint64_t position = 0;
};

class VectorClock {
public:
    bool includes(Stamp stamp) const { return stamp.position <= at(stamp.chain); }
    std::uint64_t at(std::size_t chain) const {
        return chain < counts_.size() ? counts_[chain] : 0;
    }
    void add(Stamp stamp);
    void join(const VectorClock& other);

private:
    std::vector<std::uint64_t> counts_;
};

struct QueueOrder;

/// A command or a user event.
struct Step {
    /// It includes the step itself.
    VectorClock clock;
    Stamp stamp;
    bool is_held = true;

    /// These are dropped when the step is no longer held.
    std::shared_ptr<QueueOrder> queue;
    std::vector<std::shared_ptr<Step>> predecessors;
    std::function<void(const Step&)> on_admission;
};

using Steps = std::vector<std::shared_ptr<Step>>;

struct QueueOrder {
    bool is_in_order = true;
    /// The last command that all later ones follow.
    std::shared_ptr<Step> barrier;
    /// All commands of the queue that are not held.
    VectorClock admitted;
};

class Ordering {
public:
    /// Adds a command. `on_admission` runs once its place in the order is settled, which is at
    /// once unless it is held.
    std::shared_ptr<Step> enqueue(const std::shared_ptr<QueueOrder>& queue, Action action,
                                  Steps wait_list, std::function<void(const Step&)> on_admission);
    static bool would_hold(const QueueOrder& queue, const Steps& wait_list);
    bool holds_any() const { return !held_.empty(); }

    /// A new Step is a user event that is not set yet. This sets it.
    void set_user_event(Step& event);

    /// The host has learnt that a command, or all of a queue's, has ended.
    void observe(const VectorClock& clock) { host_.join(clock); }
    VectorClock all_admitted() const;
    bool is_observed(Stamp stamp) const { return host_.includes(stamp); }
    bool is_observed(const Step& step) const { return !step.is_held && is_observed(step.stamp); }

private:
    void admit(Step& step);
    std::size_t chain_for(const VectorClock& clock);

    VectorClock host_;
    std::vector<std::uint64_t> chain_lengths_;
    std::size_t overflow_ = 0;
    Steps held_;
};

}  // namespace anycl::layers::sanitize
