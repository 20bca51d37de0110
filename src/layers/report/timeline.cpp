#include "layers/report/timeline.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/errors.hpp"
#include "layers/report/trace_totals.hpp"

namespace anycl::layers::report {
namespace {

std::string json_string(std::string_view text) {
    return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// Integers keep the nanoseconds exact, so that rounding makes no events overlap.
std::string microseconds_text(Nanoseconds time) {
    time = std::max<Nanoseconds>(time, 0);
    return fmt::format("{}.{:03}", time / 1000, time % 1000);
}

}  // namespace

Timeline::Timeline(Writer write, std::int64_t process, std::string_view title, Nanoseconds origin)
    : write_(std::move(write)), process_(process), origin_(origin) {
    write_(fmt::format(
        R"({{"displayTimeUnit":"ns","traceEvents":[)"
        "\n"
        R"({{"pid":{},"tid":0,"ts":0,"ph":"M","name":"process_name","args":{{"name":{}}}}})",
        process_, json_string(title)));
}

void Timeline::add(const message::Called& call) {
    if (threads_.insert(call.thread).second)
        name_track(call.thread, fmt::format("thread {}", call.thread));
    std::string details;
    if (call.polls > 0) details = fmt::format(R"(,"args":{{"polls":{}}})", call.polls);
    if (call.error != CL_SUCCESS)
        details = fmt::format(R"(,"args":{{"error":"{}"}})", api::error_name(call.error));
    write_event(
        call.thread, call.begin,
        fmt::format(R"("ph":"X","cat":"call","name":"{}","dur":{}{})", signature_of(call.slot).name,
                    microseconds_text(call.end - call.begin), details));
}

void Timeline::add(const message::MemoryInUse& memory) {
    write_event(
        0, memory.time,
        fmt::format(R"("ph":"C","name":"device memory","args":{{"bytes":{}}})", memory.bytes));
}

void Timeline::add(const message::Enqueued& command, const message::Completed& times) {
    // The two clocks are tied to within a call's length, which must not make a queue's commands
    // overlap.
    Nanoseconds begin = std::max(times.begin, command.call.begin);
    Lane& lane = lane_for(command.queue, begin);
    begin = std::max(begin, lane.end);
    lane.end = begin + (times.end - times.begin);

    const Signature& function = signature_of(command.call.slot);
    std::pair<std::string_view, std::string_view> category_and_name{"command", function.name};
    std::string details;
    if (function.action == Action::launch) {
        category_and_name = {"kernel", command.kernel};
    } else if (is_transfer(function.action)) {
        category_and_name = {"transfer", name_of_transfer(function.action)};
        details = fmt::format(R"("bytes":{})", command.bytes);
    }
    if (times.end == 0) details = R"("unfinished":true)";
    write_event(lane.track, begin,
                fmt::format(R"("ph":"X","cat":"{}","name":{},"dur":{},"args":{{{}}})",
                            category_and_name.first, json_string(category_and_name.second),
                            microseconds_text(lane.end - begin), details));
    const auto flow =
        fmt::format(R"("cat":"flow","name":"enqueue","id":{},"ph":)", command.command);
    write_event(command.call.thread, command.call.begin, flow + R"("s")");
    write_event(lane.track, begin, flow + R"("f","bp":"e")");
}

Timeline::Lane& Timeline::lane_for(std::uint32_t number, Nanoseconds begin) {
    auto& [facts, lanes] = queues_[number];
    for (Lane& lane : lanes) {
        if (facts.is_in_order || lane.end <= begin) return lane;
    }
    name_track(++last_track_,
               fmt::format("queue {}{} on {}", number,
                           lanes.empty() ? "" : fmt::format(", lane {},", lanes.size() + 1),
                           facts.device));
    return lanes.emplace_back(Lane{last_track_});
}

void Timeline::name_track(std::uint32_t track, const std::string& name) {
    write_event(
        track, origin_,
        fmt::format(R"("ph":"M","name":"thread_name","args":{{"name":{}}})", json_string(name)));
}

void Timeline::write_event(std::uint32_t track, Nanoseconds time, std::string_view fields) {
    write_(
        fmt::format(",\n"
                    R"({{"pid":{},"tid":{},"ts":{},{}}})",
                    process_, track, microseconds_text(time - origin_), fields));
}

}  // namespace anycl::layers::report
