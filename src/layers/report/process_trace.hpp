// Adds one process's messages to the totals and to its timeline. It keeps only the commands that
// are under way, so its memory does not grow with the run.
#pragma once

#include "layers/report/timeline.hpp"
#include "layers/report/trace_totals.hpp"

namespace anycl::layers::report {

class ProcessTrace : public Sink {
public:
    ProcessTrace(TraceTotals& totals, std::optional<Timeline> timeline)
        : totals_(totals), timeline_(std::move(timeline)) {}

    void send(const Message& message) override;
    /// Accounts for the commands that were not seen to end.
    void finish();

private:
    struct Pending {
        message::Enqueued command;
        /// The time in builds until the command was enqueued.
        Nanoseconds builds_before = 0;
        bool is_first_of_kernel = false;
        /// For a launch that was waited for alone, the end of that wait.
        Nanoseconds waited_until = 0;
    };

    struct Thread {
        bool is_polling = false;
        std::uint64_t launches_since_wait = 0;
        std::uint64_t last_launch = 0;
    };

    void add(const message::Called& call);
    void add(const message::Enqueued& command);
    void add(const message::Completed& times);
    void add(const message::QueueUsed& queue);
    void add(const message::Built& build);
    void add(const message::MemoryInUse& memory);
    void add(const message::SightLost& loss);
    void add(const auto&) {}
    Total* total_for(const message::Enqueued& command);
    void add_gap(const Pending& pending, Nanoseconds end, bool is_oldest);

    TraceTotals& totals_;
    std::optional<Timeline> timeline_;
    std::map<std::uint64_t, Pending> pending_;
    std::set<std::string> fingerprints_;
    Nanoseconds build_time_ = 0;

    std::map<std::uint32_t, Thread> threads_;
    Nanoseconds busy_until_ = 0;
    Nanoseconds builds_when_busy_ = 0;
};

}  // namespace anycl::layers::report
