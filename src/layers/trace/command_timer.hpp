// Holds the event of each command until it has ended, and reports its times on the host's clock.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "layers/call.hpp"
#include "layers/messages.hpp"

namespace anycl::layers::trace {

class CommandTimer {
public:
    explicit CommandTimer(Sink& sink) : sink_(sink) {}

    /// Numbers and announces a command, and takes over one reference to its event.
    void follow(cl_command_queue handle, cl_event event, message::Enqueued enqueued);
    /// Takes any other call that has returned.
    void note(const Call& call);
    /// Reports the commands that have ended, or that end within `patience`. Returns whether that
    /// was all.
    bool collect(std::chrono::nanoseconds patience = {});
    /// Waits for most of a queue's commands and reports them, before the program waits for all.
    /// The device works on the rest meanwhile, and would stand idle afterwards.
    void collect_most(cl_command_queue handle);
    /// Drops all queues and commands.
    void forget();

private:
    struct Command {
        std::uint64_t id = 0;
        cl_event event = nullptr;
        Nanoseconds call_begin = 0;
        Nanoseconds call_end = 0;
    };

    struct Queue {
        message::QueueUsed facts;
        std::deque<Command> commands;
        /// One thread at a time collects, and it alone uses the members below.
        bool is_being_collected = false;
        /// The host's time minus the device's.
        Nanoseconds clock_offset = 0;
        Nanoseconds last_end = 0;
        /// The number of commands at which all of them are polled, and not only the oldest.
        std::size_t next_full_scan = 0;
    };

    std::shared_ptr<Queue> find(cl_command_queue handle);
    std::shared_ptr<Queue> find_or_add(cl_command_queue handle);
    std::vector<std::shared_ptr<Queue>> busy_queues();
    void collect_by_callback(cl_command_queue handle);
    /// Returns the event at that share of the queue's commands, if there are more than `fewest`.
    cl_event retain_pending(cl_command_queue handle, std::size_t fewest, double position);
    void remove(cl_command_queue handle);
    void collect(Queue& queue, std::chrono::nanoseconds patience);
    void report(Queue& queue, const Command& command, cl_int status);

    Sink& sink_;
    std::mutex mutex_;
    std::map<cl_command_queue, std::shared_ptr<Queue>> queues_;
    std::uint32_t queue_count_ = 0;
    std::atomic<std::uint64_t> command_count_{0};
    std::atomic<std::int64_t> unset_user_events_{0};
};

}  // namespace anycl::layers::trace
