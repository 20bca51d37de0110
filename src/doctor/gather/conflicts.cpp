// Drivers that load side by side may still conflict, as when each opens its own LLVM for its first
// build. Only running a kernel on each, in one process, shows that.
#include <algorithm>

#include "doctor/gather/probe_runner.hpp"

namespace anycl::doctor {
namespace {

struct GroupMember {
    std::size_t driver = 0;
    /// The driver's device that gets the test kernel, if any.
    std::optional<std::size_t> device;
};

/// The drivers that one probe loads together, in the order of loading.
using DriverGroup = std::vector<GroupMember>;

/// Group N tests device N of each driver, unless that device is known to fail alone.
std::vector<DriverGroup> driver_groups(const std::vector<Driver>& drivers) {
    std::vector<DriverGroup> groups;
    for (std::size_t device = 0;; ++device) {
        DriverGroup group;
        bool has_more = false;
        for (std::size_t i = 0; i < drivers.size(); ++i) {
            const Driver& driver = drivers[i];
            // A direct driver never shares a process with another.
            if (!driver.candidate.is_kept() || driver.is_direct()) continue;
            const bool exists = device < devices_of(driver.candidate.listing).size();
            const bool is_broken = device < driver.devices.size() && driver.devices[device].fault;
            group.push_back({i, exists && !is_broken ? std::optional(device) : std::nullopt});
            has_more = has_more || exists;
        }
        if (group.size() < 2 || !has_more) return groups;
        if (std::ranges::any_of(
                group, [](const GroupMember& member) { return member.device.has_value(); }))
            groups.push_back(std::move(group));
    }
}

Probe probe_of(const DriverGroup& group, const std::vector<Driver>& drivers) {
    Probe probe{{.through_exit = true}};
    std::size_t earlier_devices = 0;
    for (const auto& [driver, device] : group) {
        const auto& candidate = drivers[driver].candidate;
        probe.request.libraries.push_back(candidate.library);
        if (device && probe.request.device) {
            probe.options.insert(probe.options.end(),
                                 {"--device", std::to_string(earlier_devices + *device)});
        } else if (device) {
            probe.request.device = earlier_devices + *device;
        }
        earlier_devices += devices_of(candidate.listing).size();
    }
    return probe;
}

bool dies_at_exit(const Driver& driver) {
    return driver.alone.exit_fault || std::ranges::any_of(driver.devices, [](const auto& verdict) {
               return verdict.exit_fault.has_value();
           });
}

class ConflictSearch {
public:
    ConflictSearch(std::vector<Driver>& drivers, const discovery::Prober& prober,
                   const Progress& progress)
        : drivers_(drivers), prober_(prober), progress_(progress) {}

    void examine(const DriverGroup& group) {
        auto verdict = failure_of(group);
        if (!verdict) return;
        bool is_pinned = false;
        for (auto first = group.begin(); group.size() > 2 && first != group.end(); ++first) {
            for (auto second = first + 1; second != group.end(); ++second) {
                if (!first->device && !second->device) continue;
                if (auto of_pair = failure_of({*first, *second})) {
                    record({*first, *second}, std::move(*of_pair));
                    is_pinned = true;
                }
            }
        }
        // If no pair fails, the conflict takes three or more drivers.
        if (!is_pinned) record(group, std::move(*verdict));
    }

private:
    /// Groups are probed one at a time, as a GPU in exclusive mode refuses a second process.
    std::optional<discovery::Verdict> failure_of(const DriverGroup& group) const {
        auto verdict = run_probe(prober_, probe_of(group, drivers_), progress_);
        const bool is_exit_explained = std::ranges::any_of(
            group,
            [this](const GroupMember& member) { return dies_at_exit(drivers_[member.driver]); });
        if (verdict.fault || (verdict.exit_fault && !is_exit_explained)) return verdict;
        return std::nullopt;
    }

    void record(const DriverGroup& group, discovery::Verdict verdict) {
        auto tested = group;
        std::erase_if(tested, [](const GroupMember& member) { return !member.device; });
        const GroupMember& failing = tested[std::min(verdict.devices_passed, tested.size() - 1)];
        DriverConflict conflict{static_cast<std::uint32_t>(failing.device.value_or(0))};
        for (const GroupMember& member : group) {
            if (member.driver != failing.driver)
                conflict.rivals.push_back(drivers_[member.driver].candidate.library);
        }
        verdict.listing.clear();
        conflict.verdict = std::move(verdict);
        drivers_[failing.driver].conflicts.push_back(std::move(conflict));
    }

    std::vector<Driver>& drivers_;
    const discovery::Prober& prober_;
    const Progress& progress_;
};

}  // namespace

std::vector<Probe> joint_probes(const std::vector<Driver>& drivers) {
    std::vector<Probe> probes;
    for (const DriverGroup& group : driver_groups(drivers))
        probes.push_back(probe_of(group, drivers));
    return probes;
}

void find_conflicts(std::vector<Driver>& drivers, const discovery::Prober& prober,
                    const Progress& progress) {
    ConflictSearch search(drivers, prober, progress);
    for (const DriverGroup& group : driver_groups(drivers)) search.examine(group);
}

}  // namespace anycl::doctor
