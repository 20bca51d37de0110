// Finds a launch on memory that the host has mapped. The specification allows that only if both
// the host and the kernel merely read.
#include <algorithm>

#include "layers/sanitize/hazards.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

/// A program that never unmaps must not fill the memory.
constexpr std::size_t most_mappings = 1024;

void check_launch(const Allocation& allocation, const Use& launch, Reporter& reporter) {
    const auto conflicts = [&](const Mapping& mapping) {
        return mapping.use.extent.intersects(launch.extent) && !launch.may_not_happen &&
               (mapping.use.writes == Certainty::surely || launch.writes == Certainty::surely);
    };
    const auto mapping = std::ranges::find_if(allocation.mappings, conflicts);
    if (mapping == allocation.mappings.end()) return;
    auto found = finding_about(
        launch, FindingId::launch_on_mapped_buffer,
        text::concat(launch.command.title(), " runs on ", allocation.title,
                     " while that is mapped"),
        "enqueue clEnqueueUnmapMemObject before the launch, and map the buffer again after it");
    found.evidence.push_back(mapping->use.describe());
    reporter.send(found);
}

}  // namespace

void check_mappings(std::span<const Access> accesses, std::uint64_t mapped_pointer,
                    Reporter& reporter) {
    for (const auto& [allocation, use] : accesses) {
        auto& mappings = allocation->mappings;
        const Action action = use.command.function->action;
        if (action == Action::launch) {
            check_launch(*allocation, use, reporter);
        } else if (action == Action::map && mappings.size() < most_mappings) {
            mappings.push_back({use, mapped_pointer});
        } else if (action == Action::unmap) {
            // Of several mappings at one address, one for writing ends first, which hides faults
            // at worst.
            const auto rank = [&](const Mapping& mapping) {
                return std::pair(mapping.pointer == mapped_pointer, mapping.use.writes);
            };
            const auto ended = std::ranges::max_element(mappings, {}, rank);
            if (ended != mappings.end() && ended->pointer == mapped_pointer) mappings.erase(ended);
        }
    }
}

}  // namespace anycl::layers::sanitize
