#include "array/history.hpp"

#include <algorithm>

#include "array/site.hpp"

namespace anycl::engine {
namespace {

/// A list that is this long drops what no longer matters.
constexpr std::size_t crowded = 16;

bool is_complete(const std::shared_ptr<const Command>& command) {
    return command->event.status() == CL_COMPLETE;
}

/// Tidies at every doubling, so that a backlog of commands costs linear time.
void append(Commands& commands, const std::shared_ptr<const Command>& command) {
    if (commands.size() >= crowded && commands.size() == commands.capacity())
        std::erase_if(commands, is_complete);
    commands.push_back(command);
}

}  // namespace

void History::find_hazards(const Stream& stream, Access access, Commands& hazards) const {
    const auto add = [&](const Commands& commands) {
        for (const auto& command : commands) {
            if (command->ordered_by != &stream) hazards.push_back(command);
        }
    };
    add(writes_);
    if (access == Access::write) add(reads_);
}

void History::record(const std::shared_ptr<const Command>& command, Access access) {
    const auto is_earlier_in_order = [&](const std::shared_ptr<const Command>& other) {
        return other->ordered_by && other->ordered_by == command->ordered_by;
    };
    is_inherited_ = false;
    if (access == Access::read) {
        std::erase_if(reads_, is_earlier_in_order);
        append(reads_, command);
        return;
    }
    // The command stands for all earlier ones. A few stay for those who profile them.
    reads_.clear();
    if (writes_.size() >= crowded || !std::ranges::all_of(writes_, is_earlier_in_order))
        writes_.clear();
    writes_.push_back(command);
}

void History::add_foreign(const Event& event) {
    const auto has_event = [&](const auto& command) { return command->event == event; };
    if (std::ranges::none_of(writes_, has_event))
        append(writes_, std::make_shared<const Command>(Command{event}));
}

void History::forget_write(const Event& event) {
    std::erase_if(writes_, [&](const auto& command) { return command->event == event; });
}

bool History::is_settled_for(const Stream* stream) const {
    const auto is_settled = [&](const std::shared_ptr<const Command>& command) {
        return (stream && command->ordered_by == stream) || is_complete(command);
    };
    return std::ranges::all_of(writes_, is_settled) && std::ranges::all_of(reads_, is_settled);
}

void History::hand_over() {
    if (!writes_.empty() && reads_.empty()) reads_.push_back(writes_.back());
    writes_.clear();
    is_inherited_ = true;
}

std::vector<Event> flushed_events(const Commands& commands) {
    std::vector<Event> events;
    for (const auto& command : commands) {
        if (const auto stream = command->stream.lock()) stream->queue().flush();
        events.push_back(command->event);
    }
    return events;
}

}  // namespace anycl::engine
