// The sums of a trace over all its processes, and the report that is made of them.
#pragma once

#include <map>
#include <set>

#include "layers/report/finding.hpp"

namespace anycl::layers::report {

inline double seconds_in(Nanoseconds time) { return static_cast<double>(time) / 1e9; }

struct Total {
    std::uint64_t count = 0;
    Nanoseconds time = 0;
    std::uint64_t bytes = 0;
};

struct TraceTotals {
    static constexpr std::uint64_t tiny_transfer_bytes = 4096;

    /// Whether the trace began in the middle of the program.
    bool is_part_of_run = false;
    Nanoseconds wall_time = 0;
    std::uint64_t calls = 0;
    /// The times of these two are the device's.
    std::map<std::string, Total> kernels;
    std::map<Action, Total> transfers;
    Total builds;
    /// Calls that block, transfers among them.
    Total waits;
    /// The most of any one process.
    std::uint64_t peak_bytes = 0;
    /// The counts by function and error.
    std::map<std::pair<std::string, cl_int>, std::uint64_t> failures;
    std::set<std::string> notes;

    // The rest is evidence for the advice.

    /// The builds after the first, by the names of the program's kernels.
    std::map<std::string, Total> rebuilds;
    /// The launches that were waited for before the next, and the time around them in which no
    /// kernel ran. A kernel's first launch is left out of that time, as a driver may compile then.
    Total lone_launches;
    /// Reads, writes and maps, with the time of their calls or of their commands, whichever is
    /// longer.
    Total tiny_transfers;
    /// The time from the first command to the end of the last without builds, and that part of it
    /// in which no command was enqueued or running.
    Nanoseconds active_span = 0;
    Nanoseconds idle_time = 0;
    Nanoseconds longest_gap = 0;
    std::string after_longest_gap;
    bool has_host_times = false;
    bool sees_all = true;
};

std::string_view name_of_transfer(Action action);

/// Returns what costs time needlessly, the most costly first.
std::vector<Finding> advice_on(const TraceTotals& totals);

std::string to_text(const TraceTotals& totals, text::Painter paint);
Json to_json(const TraceTotals& totals);

}  // namespace anycl::layers::report
