#include "layers/report/process_faults.hpp"

#include <algorithm>

#include "layers/report/symbolizer.hpp"
#include "text/units.hpp"

namespace anycl::layers::report {
namespace {

constexpr std::size_t most_findings = 500;
constexpr std::size_t most_leak_places = 100;

std::string count_objects(ObjectKind kind, std::int64_t objects) {
    return text::counted(static_cast<std::size_t>(objects), name_of(kind));
}

}  // namespace

void ProcessFaults::send(const Message& message) {
    std::visit([this](const auto& record) { this->add(record); }, message);
}

void ProcessFaults::add(const message::Found& found) {
    const auto key =
        fmt::format("{} {} {} {} {}", name_of(found.id), found.kernel, found.argument,
                    found.evidence.empty() ? 0 : found.evidence[0].place, found.variety);
    if (found_.size() == most_findings && !found_by_key_.contains(key)) {
        unchecked_.insert(fmt::format("faults after the first {} different ones", most_findings));
        return;
    }
    const auto [entry, is_new] = found_by_key_.emplace(key, found_.size());
    if (is_new) found_.push_back({found});
    ++found_[entry->second].count;
}

void ProcessFaults::add(const message::Retried& retry) {
    for (auto& [found, count] : found_) {
        if (found.id != FindingId::call_failed || found.evidence.at(0).place != retry.place)
            continue;
        found.severity = Severity::warning;
        found.fix = "nothing, if the program tries launches until one succeeds";
    }
}

void ProcessFaults::add(const message::SightLost& loss) {
    sees_all_ = false;
    unchecked_.insert(
        "races, mappings, contents and lifetimes from then on, since the program has " +
        loss.cause);
}

void ProcessFaults::add(const message::Launched& launch) {
    ++launches_;
    running_[launch.ticket] = launch;
}

void ProcessFaults::add(const message::Counted& change) {
    Held& held = held_[{change.kind, change.created}];
    held = {held.objects + change.objects, held.bytes + change.bytes};
}

void ProcessFaults::close(const ChannelReader& channel) {
    has_exited_ = channel.has_exited();
    if (channel.is_damaged())
        unchecked_.insert("a part of the run, as the program overwrote the sanitizer's memory");
    if (has_exited_ && !running_.empty())
        unchecked_.insert("launches that the program had not waited for when it exited");
    std::erase_if(running_, [receipts = channel.receipts()](const auto& entry) {
        const auto& receipt = entry.second.receipt;
        return receipt && *receipt < receipts.size() && receipts[*receipt][0] == entry.first;
    });
}

/// In each queue, the first kernel without a receipt was running. Without receipts, any was.
void ProcessFaults::add_crash(const ProcessEnd& end) {
    std::vector<message::Launched> suspects;
    for (const auto& [ticket, launch] : running_) {
        const auto rules_out = [&, &later = launch](const message::Launched& earlier) {
            return earlier.kernel == later.kernel ||
                   (earlier.queue == later.queue && earlier.receipt && earlier.is_in_order);
        };
        if (std::ranges::none_of(suspects, rules_out)) suspects.push_back(launch);
    }
    if (suspects.empty()) return;
    const message::Launched& first = suspects.front();
    // A kernel on a GPU cannot crash the process itself.
    const bool is_on_cpu = std::ranges::any_of(suspects, &message::Launched::is_on_cpu);
    message::Found found{
        .id = FindingId::kernel_crash,
        .severity = is_on_cpu ? end.severity : std::max(end.severity, Severity::warning),
        .summary =
            fmt::format("{} {} kernel '{}'{} {}", end.description, is_on_cpu ? "while" : "before",
                        first.kernel, suspects.size() > 1 ? " or another" : "",
                        is_on_cpu ? "was running" : "was seen to end"),
        .kernel = first.kernel};
    if (found.severity != Severity::note) {
        found.fix = is_on_cpu
                        ? "unless the host's own code crashed, look for an access far out of "
                          "bounds with sanitize --exact"
                        : "look for the cause in the host's code or the driver, with a debugger";
    }
    for (const auto& suspect : suspects)
        found.evidence.push_back(
            {fmt::format("kernel '{}' was launched on queue {}", suspect.kernel, suspect.queue),
             suspect.place});
    found_.push_back({found, 1});
}

void ProcessFaults::add_leaks() {
    std::vector<std::pair<std::pair<ObjectKind, PlaceId>, Held>> leaks(held_.begin(), held_.end());
    // An interpreter does not free everything at its exit, and nor do the caches of anycl's
    // library.
    std::erase_if(leaks, [this](const auto& leak) {
        const auto& place = places_[leak.first.second];
        return leak.second.objects <= 0 || !place.script_line.empty() ||
               std::ranges::any_of(place.frames, is_anycl_library, &message::Frame::module);
    });
    if (leaks.empty()) return;
    std::ranges::stable_sort(leaks, std::greater(), [](const auto& leak) {
        return std::pair(leak.second.bytes, leak.second.objects);
    });

    message::Found found{.id = FindingId::object_leak, .severity = Severity::note};
    std::map<ObjectKind, std::int64_t> by_kind;
    for (const auto& [origin, held] : leaks) {
        by_kind[origin.first] += held.objects;
        const auto size = held.bytes > 0
                              ? " of " + text::binary_size(static_cast<std::uint64_t>(held.bytes))
                              : "";
        if (found.evidence.size() < most_leak_places)
            found.evidence.push_back(
                {count_objects(origin.first, held.objects) + size + ", created", origin.second});
    }
    std::vector<std::string> counts;
    for (const auto& [kind, objects] : by_kind) counts.push_back(count_objects(kind, objects));
    found.summary = "the program did not release " + text::join(counts, ", ");
    found_.push_back({found, 1});
}

void ProcessFaults::conclude(const ProcessEnd& end, Verdict& verdict) {
    if (!has_exited_) add_crash(end);
    if (has_exited_ && sees_all_) add_leaks();
    ++verdict.processes;
    verdict.launches += launches_;
    verdict.unchecked.merge(unchecked_);
    if (found_.empty()) return;

    std::vector<const message::PlaceFound*> used;
    for (const auto& [found, count] : found_) {
        for (const auto& evidence : found.evidence) used.push_back(&places_[evidence.place]);
    }
    const Symbolizer symbolizer(used);
    for (const auto& [found, count] : found_) {
        Finding finding{found.id,     found.severity, found.summary, {}, found.fix,
                        found.kernel, found.argument, found.offset,  {}, count};
        for (const auto& [sentence, place] : found.evidence) {
            const auto lines = symbolizer.lines_of(places_[place]);
            if (finding.evidence.empty() && !lines.empty()) finding.place = lines.front();
            finding.evidence.push_back(
                lines.empty() ? sentence : sentence + " at " + text::join(lines, ", from "));
        }
        verdict.add(std::move(finding));
    }
}

}  // namespace anycl::layers::report
