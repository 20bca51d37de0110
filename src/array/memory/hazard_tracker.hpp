// The commands that a piece of memory may still be waiting for.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <anycl/queue.hpp>

namespace anycl::engine {

/// A queue, as far as its commands need it after their stream has gone.
struct Timeline {
    Queue queue;
    bool is_in_order = true;
    /// Unlike its address, no later timeline has it.
    std::uint64_t serial = 0;
};

/// An enqueued command. Sharing it is cheaper than retaining its event.
/// The context's mutex guards it.
class Command {
public:
    /// Without a timeline it is the user's. Without an event its timeline is in order.
    Command(Event event, std::shared_ptr<const Timeline> timeline)
        : event_(std::move(event)), timeline_(std::move(timeline)) {}

    /// For a command that was launched without one, a marker stands in, which also waits for all
    /// that was enqueued since.
    const Event& event() const;
    bool has_event(const Event& event) const { return event_ == event; }
    bool has_event() const { return static_cast<bool>(event_); }
    /// Whether it is known to have completed or failed.
    bool has_ended() const { return event_ && event_.status() <= CL_COMPLETE; }
    /// Whether later commands of `timeline` follow it by themselves.
    bool is_ordered_before(const Timeline* timeline) const {
        return timeline && timeline->is_in_order &&
               (timeline == timeline_.get() || timeline->serial == awaited_on_);
    }
    /// Once one command of `timeline` has waited for it, no other needs to.
    void note_awaited_on(const Timeline& timeline) const { awaited_on_ = timeline.serial; }
    const Timeline* timeline() const { return timeline_.get(); }

    /// CL_COMPLETE if it and all that it depends on succeeded, else the first failure's code.
    /// It is positive until FailureTracker has found that out.
    cl_int outcome() const { return outcome_; }

private:
    friend class FailureTracker;

    mutable Event event_;
    std::shared_ptr<const Timeline> timeline_;
    mutable std::uint64_t awaited_on_ = 0;
    mutable cl_int outcome_ = CL_QUEUED;
};
using Commands = std::vector<std::shared_ptr<const Command>>;

enum class Access {
    read,
    /// A read that is ordered like a write, since only the user's word says that it is none.
    exclusive_read,
    /// It may also read, and may leave parts as they were.
    write,
    /// Nothing is left of what the memory held.
    overwrite,
};

constexpr bool changes_contents(Access access) {
    return access == Access::write || access == Access::overwrite;
}

/// The context's mutex guards it.
class HazardTracker {
public:
    /// Adds the commands that an access from `timeline` must wait for, and that its order does not
    /// already cover.
    void find_hazards(const Timeline& timeline, Access access, Commands& hazards) const;
    /// `command` has waited for the hazards.
    void record(const std::shared_ptr<const Command>& command, Access access);
    /// For a command that is not known to have waited for anything.
    void add_external(const std::shared_ptr<const Command>& command);

    /// The commands on whose outcomes the memory's contents depend.
    const Commands& sources() const { return sources_; }
    void set_sources(Commands sources) { sources_ = std::move(sources); }
    void add_source(const std::shared_ptr<const Command>& command);
    /// Whether it has nothing left to tell.
    bool is_finished() const;

    const Commands& writes() const { return writes_; }
    void forget_write(const Event& event);

    /// Whether `timeline` may overwrite the memory without waiting for another.
    bool is_hazard_free_for(const Timeline* timeline) const;
    /// For memory that gets a new owner, to whom the old writes are no more than uses.
    void reset_for_new_owner();
    /// Whether all commands so far were an earlier owner's.
    bool is_inherited() const { return is_inherited_; }

private:
    Commands writes_;
    /// Since the last write.
    Commands reads_;
    Commands sources_;
    bool is_inherited_ = false;
};

/// Their events, after a flush of their queues, without which another queue may wait for ever.
std::vector<Event> flushed_events(const Commands& commands);

}  // namespace anycl::engine
