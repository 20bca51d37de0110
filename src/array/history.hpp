// The commands that a piece of memory may still be waiting for.
#pragma once

#include <memory>
#include <vector>

#include <anycl/event.hpp>

namespace anycl::engine {

class Stream;

/// An enqueued command. Sharing it is cheaper than retaining its event.
struct Command {
    Event event;
    /// Empty for a command that the user enqueued.
    std::weak_ptr<const Stream> stream;
    /// The same, if it runs its commands in order. It is compared and never followed.
    const Stream* ordered_by = nullptr;
};
using Commands = std::vector<std::shared_ptr<const Command>>;

enum class Access { read, write };

/// The context's mutex guards it.
class History {
public:
    /// Adds the commands that an access from `stream` must wait for, and that its order does not
    /// already cover.
    void find_hazards(const Stream& stream, Access access, Commands& hazards) const;
    /// `command` has waited for the hazards.
    void record(const std::shared_ptr<const Command>& command, Access access);
    /// For a command that is not known to have waited for anything.
    void add_foreign(const Event& event);

    const Commands& writes() const { return writes_; }
    void forget_write(const Event& event);

    /// Whether `stream` may overwrite the memory without waiting for another.
    bool is_settled_for(const Stream* stream) const;
    /// For memory that gets a new owner, to whom the old writes are no more than uses.
    void hand_over();
    /// Whether all commands so far were an earlier owner's.
    bool is_inherited() const { return is_inherited_; }

private:
    Commands writes_;
    /// Since the last write.
    Commands reads_;
    bool is_inherited_ = false;
};

/// Their events, after a flush of their queues, without which another queue may wait for ever.
std::vector<Event> flushed_events(const Commands& commands);

}  // namespace anycl::engine
