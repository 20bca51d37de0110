// Finds two commands on the same bytes, one of them writing, that nothing orders.
#include <algorithm>

#include "layers/sanitize/hazards.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

using Coverage = Extent::Coverage;

/// Beyond this, the oldest uses of an allocation are forgotten.
constexpr std::size_t most_pending_uses = 64;

/// Two launches share bytes, unless their ranges or arguments suggest that each has its own part.
bool seem_to_share(const Use& first, const Use& second) {
    if (first.is_elementwise != second.is_elementwise) {
        return first.is_elementwise ? first.extent.spans(second.extent)
                                    : second.extent.spans(first.extent);
    }
    const bool is_same_kernel = first.command.kernel->name == second.command.kernel->name;
    return first.extent.begin == second.extent.begin &&
           first.global_offset == second.global_offset &&
           (first.is_elementwise || first.global_size == second.global_size) &&
           (!is_same_kernel || first.arguments_hash == second.arguments_hash);
}

Certainty overlap_of(const Use& first, const Use& second) {
    const Extent& left = first.extent;
    const Extent& right = second.extent;
    if (!left.intersects(right)) return Certainty::never;
    const bool left_is_whole = left.coverage == Coverage::all;
    const bool right_is_whole = right.coverage == Coverage::all;
    bool is_sure = (left_is_whole && (right_is_whole || left.spans(right))) ||
                   (right_is_whole && right.spans(left));
    if (first.command.kernel && second.command.kernel) {
        is_sure = is_sure || seem_to_share(first, second);
    } else if (left.coverage != Coverage::unknown && right.coverage != Coverage::unknown) {
        is_sure = is_sure || left.begin == right.begin;
    }
    return is_sure && !first.may_not_happen && !second.may_not_happen ? Certainty::surely
                                                                      : Certainty::maybe;
}

/// Returns whether anything that races with `earlier` must race with `later` too.
bool supersedes(const Use& later, const Use& earlier) {
    const bool overwrites = later.writes == Certainty::surely && !later.may_not_happen &&
                            later.extent.coverage == Coverage::all;
    const bool repeats = later.command.kernel == earlier.command.kernel &&
                         later.writes == earlier.writes &&
                         later.extent.coverage == earlier.extent.coverage &&
                         later.may_not_happen == earlier.may_not_happen;
    return later.extent.spans(earlier.extent) && (overwrites || repeats);
}

void report_race(const Allocation& allocation, const Use& earlier, const Use& later,
                 Reporter& reporter) {
    const bool is_one_queue = earlier.command.queue == later.command.queue;
    auto found = finding_about(
        later.command.kernel || !earlier.command.kernel ? later : earlier, FindingId::command_race,
        text::concat("nothing orders ", later.command.title(), " after ", earlier.command.title(),
                     ", and both use ", allocation.title),
        text::concat(
            "put the first command's event in the second's wait list, or ",
            is_one_queue ? "enqueue a barrier between them" : "enqueue both on one queue"));
    found.evidence = {later.describe(), earlier.describe()};
    if (is_one_queue)
        found.evidence.push_back({text::concat("queue ", later.command.queue, " is out of order")});
    const bool may_be_disjoint = earlier.command.kernel && later.command.kernel &&
                                 earlier.command.kernel->name != later.command.kernel->name &&
                                 earlier.extent.coverage != Coverage::all &&
                                 later.extent.coverage != Coverage::all;
    // OpenCL defines the use of separate bytes within one queue, and not across two.
    if (may_be_disjoint && !is_one_queue) {
        found.evidence.push_back(
            {"across two queues, that is undefined even for separate bytes, unless each has a "
             "sub-buffer"});
    } else if (may_be_disjoint && !earlier.is_elementwise && !later.is_elementwise) {
        found.severity = Severity::warning;
        found.evidence.push_back({"this is harmless if the kernels use separate bytes"});
    }
    if (allocation.created != 0) found.evidence.push_back(allocation.describe());
    found.variety = earlier.command.title() + later.command.title();
    reporter.send(found);
}

}  // namespace

void check_races(std::span<const Access> accesses, const Step& step, Reporter& reporter) {
    for (const auto& [allocation, use] : accesses) {
        for (const auto& [earlier, stamp] : allocation->pending) {
            if (step.clock.includes(stamp)) continue;
            const Certainty race =
                std::min(std::max(earlier.writes, use.writes), overlap_of(earlier, use));
            if (race == Certainty::surely) {
                report_race(*allocation, earlier, use, reporter);
            } else if (race == Certainty::maybe) {
                reporter.leave_unchecked(text::concat(
                    earlier.command.title(), " and ", use.command.title(),
                    " are not ordered and share memory, which is a race if one writes bytes that "
                    "the other uses"));
            }
        }
    }
    for (const auto& [allocation, use] : accesses) {
        auto& pending = allocation->pending;
        std::erase_if(pending, [&, &later = use](const PendingUse& earlier) {
            return step.clock.includes(earlier.stamp) && supersedes(later, earlier.use);
        });
        if (pending.size() == most_pending_uses) pending.erase(pending.begin());
        pending.push_back({use, step.stamp});
    }
}

}  // namespace anycl::layers::sanitize
