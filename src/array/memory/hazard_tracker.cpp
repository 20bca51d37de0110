#include "array/memory/hazard_tracker.hpp"

#include <algorithm>
#include <utility>

#include "runtime/deferred_work.hpp"

namespace anycl::engine {
namespace {

/// A list of this length is pruned of the commands that no longer matter.
constexpr std::size_t prune_threshold = 16;

bool has_ended(const std::shared_ptr<const Command>& command) { return command->has_ended(); }

bool has_succeeded(const std::shared_ptr<const Command>& command) {
    return command->outcome() == CL_COMPLETE;
}

/// Prunes the list each time it doubles, so that a backlog of commands costs linear time.
void append(Commands& commands, const std::shared_ptr<const Command>& command,
            bool (*may_drop)(const std::shared_ptr<const Command>&)) {
    if (commands.size() >= prune_threshold && commands.size() == commands.capacity())
        std::erase_if(commands, may_drop);
    commands.push_back(command);
}

}  // namespace

const Event& Command::event() const {
    if (event_) return event_;
    const runtime::KeepDeferred keep_deferred;
    event_ = timeline_->queue.marker();
    return event_;
}

void HazardTracker::find_hazards(const Timeline& timeline, Access access, Commands& hazards) const {
    const auto add = [&](const Commands& commands) {
        for (const auto& command : commands) {
            if (!command->is_ordered_before(&timeline)) hazards.push_back(command);
        }
    };
    add(writes_);
    if (access != Access::read) add(reads_);
}

void HazardTracker::record(const std::shared_ptr<const Command>& command, Access access) {
    const auto is_earlier_in_order = [&](const std::shared_ptr<const Command>& other) {
        return other->is_ordered_before(command->timeline());
    };
    is_inherited_ = false;
    if (access == Access::read) {
        std::erase_if(reads_, is_earlier_in_order);
        append(reads_, command, has_ended);
        return;
    }
    // This write is ordered after all earlier commands, so it replaces them. A few earlier writes
    // stay, for users who profile their events.
    reads_.clear();
    const auto is_on_its_queue = [&](const std::shared_ptr<const Command>& other) {
        return other->timeline() == command->timeline() && is_earlier_in_order(other);
    };
    if (writes_.size() >= prune_threshold || !std::ranges::all_of(writes_, is_on_its_queue))
        writes_.clear();
    writes_.push_back(command);
    if (changes_contents(access)) producers_.assign(1, command);
}

void HazardTracker::add_producer(const std::shared_ptr<const Command>& command) {
    append(producers_, command, has_succeeded);
}

bool HazardTracker::is_finished() const {
    return is_hazard_free_for(nullptr) && std::ranges::all_of(producers_, has_succeeded);
}

void HazardTracker::add_external(const std::shared_ptr<const Command>& command) {
    const auto is_same = [&](const auto& other) { return other->has_event(command->event()); };
    if (std::ranges::any_of(writes_, is_same)) return;
    append(writes_, command, has_ended);
    add_producer(command);
}

void HazardTracker::forget_write(const Event& event) {
    std::erase_if(writes_, [&](const auto& command) { return command->has_event(event); });
    // Only an event that the user added stops being a producer.
    std::erase_if(producers_, [&](const auto& command) {
        return !command->timeline() && command->has_event(event);
    });
}

bool HazardTracker::is_hazard_free_for(const Timeline* timeline) const {
    const auto is_hazard_free = [&](const std::shared_ptr<const Command>& command) {
        return command->is_ordered_before(timeline) || command->has_ended();
    };
    return std::ranges::all_of(writes_, is_hazard_free) &&
           std::ranges::all_of(reads_, is_hazard_free);
}

bool HazardTracker::has_no_reads_beside(const Timeline& timeline) const {
    return std::ranges::all_of(reads_, [&](const std::shared_ptr<const Command>& read) {
        return read->timeline() == &timeline || read->has_ended();
    });
}

void HazardTracker::reset_for_new_owner() {
    if (!writes_.empty() && reads_.empty()) reads_.push_back(writes_.back());
    writes_.clear();
    producers_.clear();
    is_inherited_ = true;
}

std::vector<Event> flushed_events(const Commands& commands) {
    const runtime::KeepDeferred keep_deferred;
    std::vector<Event> events;
    for (const auto& command : commands) {
        if (std::ranges::find(events, command->event()) == events.end())
            events.push_back(command->event());
    }
    const Timeline* flushed = nullptr;
    for (const auto& command : commands) {
        const Timeline* timeline = command->timeline();
        if (timeline && timeline != std::exchange(flushed, timeline)) timeline->queue.flush();
    }
    return events;
}

}  // namespace anycl::engine
