// Names what costs a traced program most. Each rule speaks only where the evidence is plain.
#include <algorithm>

#include "layers/report/trace_totals.hpp"
#include "text/units.hpp"

namespace anycl::layers::report {
namespace {

constexpr std::uint64_t fewest_lone_launches = 20;
constexpr std::uint64_t fewest_tiny_transfers = 100;
constexpr Nanoseconds shortest_idle_time = 100'000'000;

struct Advice {
    Nanoseconds cost = 0;
    Finding finding;
};

std::string time_text(Nanoseconds time) { return text::duration(seconds_in(time)); }

Total sum_of(const auto& totals) {
    Total sum;
    for (const auto& [key, total] : totals) sum = {sum.count + total.count, sum.time + total.time};
    return sum;
}

std::optional<Advice> repeated_builds(const TraceTotals& totals) {
    const Total sum = sum_of(totals.rebuilds);
    if (sum.count == 0) return std::nullopt;
    Finding finding{.id = FindingId::repeated_build,
                    .summary = fmt::format(
                        "{} went into {} of a program that was built before", time_text(sum.time),
                        text::counted(static_cast<std::size_t>(sum.count), "build")),
                    .fix = "build each program once, and keep it with its context"};
    std::vector<std::pair<std::string, Total>> programs(totals.rebuilds.begin(),
                                                        totals.rebuilds.end());
    std::ranges::sort(programs, std::greater(),
                      [](const auto& entry) { return entry.second.time; });
    programs.resize(std::min<std::size_t>(programs.size(), 3));
    for (const auto& [kernels, total] : programs) {
        finding.evidence.push_back(fmt::format(
            "the program{} was built {} more, with the same source, options and devices",
            kernels.empty() ? "" : " of " + kernels,
            text::counted(static_cast<std::size_t>(total.count), "time")));
    }
    return Advice{sum.time, finding};
}

std::optional<Advice> waits_after_launches(const TraceTotals& totals) {
    const Total& lone = totals.lone_launches;
    const Total kernels = sum_of(totals.kernels);
    // After a long kernel, a wait costs nothing that matters. The host's times cannot tell.
    const bool is_costly = totals.has_host_times || lone.time > kernels.time / 50;
    if (lone.count < fewest_lone_launches || lone.count < kernels.count * 4 / 5 || !is_costly)
        return std::nullopt;
    Finding finding{
        .id = FindingId::wait_after_launch,
        .summary =
            fmt::format("the host waited after {} of {} launches", lone.count, kernels.count),
        .fix = "enqueue the next kernel at once, and wait only where the host needs a result"};
    if (!totals.has_host_times) {
        finding.evidence = {fmt::format("that took {} beyond the kernels' own {}",
                                        time_text(lone.time), time_text(kernels.time))};
    }
    return Advice{lone.time, finding};
}

std::optional<Advice> tiny_transfers(const TraceTotals& totals) {
    const Total& tiny = totals.tiny_transfers;
    if (tiny.count < fewest_tiny_transfers || tiny.time < sum_of(totals.kernels).time / 50)
        return std::nullopt;
    return Advice{
        tiny.time,
        {.id = FindingId::tiny_transfers,
         .summary =
             fmt::format("{} transfers under {} took {}", tiny.count,
                         text::binary_size(TraceTotals::tiny_transfer_bytes), time_text(tiny.time)),
         .evidence = {fmt::format("together they moved only {}", text::binary_size(tiny.bytes))},
         .fix =
             "gather them into few large transfers, and pass single values as kernel arguments"}};
}

std::optional<Advice> idle_device(const TraceTotals& totals) {
    if (!totals.sees_all || totals.idle_time < shortest_idle_time ||
        totals.idle_time < totals.active_span / 2)
        return std::nullopt;
    return Advice{
        totals.idle_time,
        {.id = FindingId::device_idle,
         .summary = fmt::format(
             "the device had nothing to do for {} of the {} from its first command to its last",
             time_text(totals.idle_time), time_text(totals.active_span)),
         .evidence = {fmt::format("the longest gap is {}, before {}; builds do not count",
                                  time_text(totals.longest_gap), totals.after_longest_gap)},
         .fix = "profile the host's code, as faster kernels would gain little"}};
}

}  // namespace

std::vector<Finding> advice_on(const TraceTotals& totals) {
    std::multimap<Nanoseconds, Finding, std::greater<>> by_cost;
    for (const auto rule : {repeated_builds, waits_after_launches, tiny_transfers, idle_device}) {
        if (auto advice = rule(totals)) by_cost.emplace(advice->cost, std::move(advice->finding));
    }
    std::vector<Finding> findings;
    for (auto& [cost, finding] : by_cost) findings.push_back(std::move(finding));
    return findings;
}

}  // namespace anycl::layers::report
