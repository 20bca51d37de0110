// Tracks the commands that read and write a piece of memory, to find the hazards (read after write,
// write after read, write after write) that a new command must wait for.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <anycl/queue.hpp>

namespace anycl::engine {

/// A timeline identifies the queue that a command is on. Commands share it, so it may outlive its
/// Stream.
struct Timeline {
    Queue queue;
    bool is_in_order = true;
    /// This id is never reused, unlike the timeline's address.
    std::uint64_t serial = 0;
};

/// Represents an enqueued command. Sharing this object is cheaper than retaining the command's
/// event. The context's mutex guards it.
class Command {
public:
    /// A null timeline marks a command of the user's. The event may be null only on an in-order
    /// timeline.
    Command(Event event, std::shared_ptr<const Timeline> timeline)
        : event_(std::move(event)), timeline_(std::move(timeline)) {}

    /// Returns the command's event. If it was launched without one, this enqueues a marker, which
    /// also waits for everything that was enqueued since.
    const Event& event() const;
    bool has_event(const Event& event) const { return event_ == event; }
    bool has_event() const { return static_cast<bool>(event_); }
    /// Whether the command is known to have completed or failed.
    bool has_ended() const { return event_ && event_.status() <= CL_COMPLETE; }
    /// Whether later commands on `timeline` run after this one without an event in their wait list.
    bool is_ordered_before(const Timeline* timeline) const {
        return timeline && timeline->is_in_order &&
               (timeline == timeline_.get() || timeline->serial == awaited_on_);
    }
    /// Records that a command on `timeline` has waited for this one, so that later ones need not.
    void note_awaited_on(const Timeline& timeline) const { awaited_on_ = timeline.serial; }
    const Timeline* timeline() const { return timeline_.get(); }

    /// Returns CL_COMPLETE if the command and all its producers succeeded, or else the first
    /// failure's code. The value is positive until FailureTracker has found that out.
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
    /// This read is ordered like a write, because only the user's `const` says that it does not
    /// write.
    exclusive_read,
    /// The command may also read, and may leave parts of the memory unchanged.
    write,
    /// The command replaces all of the memory's contents.
    overwrite,
};

constexpr bool changes_contents(Access access) {
    return access == Access::write || access == Access::overwrite;
}

/// The context's mutex guards this class.
class HazardTracker {
public:
    /// Appends to `hazards` the commands that an access from `timeline` must wait for, and that the
    /// queue's own order does not already cover.
    void find_hazards(const Timeline& timeline, Access access, Commands& hazards) const;
    /// Records the access of a command that has waited for its hazards.
    void record(const std::shared_ptr<const Command>& command, Access access);
    /// Records a write by a command of the user's, which may not have waited for anything.
    void add_external(const std::shared_ptr<const Command>& command);

    /// Returns the commands that produced the memory's contents. If one fails, the contents are
    /// invalid.
    const Commands& producers() const { return producers_; }
    void set_producers(Commands producers) { producers_ = std::move(producers); }
    void add_producer(const std::shared_ptr<const Command>& command);
    /// Whether all recorded commands have ended and all producers have succeeded.
    bool is_finished() const;

    const Commands& writes() const { return writes_; }
    void forget_write(const Event& event);

    /// Whether `timeline` may overwrite the memory without waiting for another queue.
    bool is_hazard_free_for(const Timeline* timeline) const;
    /// Whether each read that may be unfinished is on this timeline.
    bool has_no_reads_beside(const Timeline& timeline) const;
    /// Prepares for the pool's reuse of the memory. The old writes still order later ones, but no
    /// longer define the contents.
    void reset_for_new_owner();
    /// Whether all recorded commands belong to an earlier owner of the memory.
    bool is_inherited() const { return is_inherited_; }

private:
    Commands writes_;
    /// These are the reads since the last write.
    Commands reads_;
    Commands producers_;
    bool is_inherited_ = false;
};

/// Returns the commands' events and flushes their queues. Without the flush, another queue could
/// wait for ever.
std::vector<Event> flushed_events(const Commands& commands);

}  // namespace anycl::engine
