// Gathers one sanitized process's messages, and draws the conclusions that only its end allows.
#pragma once

#include <map>
#include <set>

#include "layers/channel.hpp"
#include "layers/report/verdict.hpp"

namespace anycl::layers::report {

/// How a process ended, as far as the command can know.
struct ProcessEnd {
    /// A text such as "the program crashed (SIGSEGV)".
    std::string description;
    Severity severity = Severity::note;
};

class ProcessFaults : public Sink {
public:
    void send(const Message& message) override;
    /// Takes what the channel still knows when the process has gone.
    void close(const ChannelReader& channel);
    /// `end` matters only if the process did not exit in an orderly way.
    void conclude(const ProcessEnd& end, Verdict& verdict);

private:
    struct Repeated {
        message::Found found;
        std::uint64_t count = 0;
    };
    struct Held {
        std::int64_t objects = 0;
        std::int64_t bytes = 0;
    };

    void add(const message::Found& found);
    void add(const message::PlaceFound& place) { places_[place.place] = place; }
    void add(const message::Unchecked& note) { unchecked_.insert(note.sentence); }
    void add(const message::Retried& retry);
    void add(const message::SightLost& loss);
    void add(const message::Launched& launch);
    void add(const message::Finished& launch) { running_.erase(launch.ticket); }
    void add(const message::Counted& change);
    void add(const auto&) {}
    void add_crash(const ProcessEnd& end);
    void add_leaks();

    std::vector<Repeated> found_;
    std::map<std::string, std::size_t> found_by_key_;
    std::map<PlaceId, message::PlaceFound> places_;
    std::set<std::string> unchecked_;
    std::map<std::uint32_t, message::Launched> running_;
    std::map<std::pair<ObjectKind, PlaceId>, Held> held_;
    std::uint64_t launches_ = 0;
    bool sees_all_ = true;
    bool has_exited_ = false;
};

}  // namespace anycl::layers::report
