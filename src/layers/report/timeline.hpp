// Writes one process's calls and commands as they come, in Chrome's JSON trace format.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "layers/messages.hpp"

namespace anycl::layers::report {

class Timeline {
public:
    using Writer = std::function<void(std::string_view)>;

    /// Times count from `origin`. Each piece that `write` gets ends with a whole event.
    Timeline(Writer write, std::int64_t process, std::string_view title, Nanoseconds origin);

    void add(const message::Called& call);
    void add(const message::QueueUsed& queue) { queues_[queue.queue] = {queue}; }
    void add(const message::MemoryInUse& memory);
    /// A command without times gets an empty event at its call, which says so.
    void add(const message::Enqueued& command, const message::Completed& times);

    /// The text that ends the file.
    static constexpr std::string_view ending = "\n]}\n";

private:
    struct Lane {
        std::uint32_t track = 0;
        Nanoseconds end = 0;
    };
    struct Queue {
        message::QueueUsed facts;
        /// Events on a track must nest, so commands that overlap get a lane each.
        std::vector<Lane> lanes;
    };

    Lane& lane_for(std::uint32_t number, Nanoseconds begin);
    void name_track(std::uint32_t track, const std::string& name);
    void write_event(std::uint32_t track, Nanoseconds time, std::string_view fields);

    Writer write_;
    std::int64_t process_;
    Nanoseconds origin_;
    std::set<std::uint32_t> threads_;
    std::map<std::uint32_t, Queue> queues_;
    /// The queues' tracks come after those of the threads.
    std::uint32_t last_track_ = 1'000'000;
};

}  // namespace anycl::layers::report
