// Finds a read of memory of which no byte was ever written.
#include <algorithm>

#include "layers/sanitize/hazards.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

/// With more separate ranges than this, the gaps between them count as written.
constexpr std::size_t most_written_ranges = 256;

bool is_any_written(const Allocation& allocation, const Extent& extent) {
    const auto after = allocation.written.lower_bound(extent.end);
    return after != allocation.written.begin() && std::prev(after)->second > extent.begin;
}

bool is_written_by_other_argument(std::span<const Access> accesses, const Access& access) {
    return std::ranges::any_of(accesses, [&](const Access& other) {
        return &other != &access && other.allocation == access.allocation &&
               other.use.writes != Certainty::never;
    });
}

void report_unwritten(const Access& access, Reporter& reporter) {
    const auto& allocation = access.allocation;
    Use use = access.use;
    use.writes = Certainty::never;
    auto found = finding_about(
        use, FindingId::unwritten_read,
        text::concat(use.command.title(), " reads ",
                     allocation->written.empty() ? "" : "a part of ", allocation->title,
                     ", which nothing has written"),
        "write it first, as with clEnqueueFillBuffer; new memory holds zeros only by chance");
    found.evidence.push_back(allocation->describe());
    reporter.send(found);
}

}  // namespace

void check_contents(std::span<const Access> accesses, Reporter& reporter) {
    // A copy only moves the unwritten bytes, which does no harm until they are read.
    bool copies_nothing = false;
    for (const Access& access : accesses) {
        if (!access.use.reads_first || is_any_written(*access.allocation, access.use.extent))
            continue;
        if (access.use.command.function->action == Action::copy) {
            copies_nothing = true;
        } else if (!is_written_by_other_argument(accesses, access)) {
            report_unwritten(access, reporter);
        }
    }
    for (const auto& [allocation, use] : accesses) {
        // The host can write through any mapping.
        const bool may_write =
            use.writes != Certainty::never || use.command.function->action == Action::map;
        if (may_write && !copies_nothing) mark_written(*allocation, use.extent);
    }
}

void mark_written(Allocation& allocation, const Extent& extent) {
    auto& ranges = allocation.written;
    std::uint64_t begin = extent.begin;
    std::uint64_t end = extent.end;
    if (ranges.size() >= most_written_ranges) {
        begin = std::min(begin, ranges.begin()->first);
        end = std::max(end, ranges.rbegin()->second);
    }
    auto range = ranges.upper_bound(begin);
    if (range != ranges.begin() && std::prev(range)->second >= begin) --range;
    for (; range != ranges.end() && range->first <= end; range = ranges.erase(range)) {
        begin = std::min(begin, range->first);
        end = std::max(end, range->second);
    }
    ranges.emplace(begin, end);
}

}  // namespace anycl::layers::sanitize
