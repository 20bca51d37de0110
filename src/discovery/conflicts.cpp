#include "discovery/conflicts.hpp"

#include <algorithm>
#include <tuple>

#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using DriverGroup = std::vector<Candidate*>;

std::size_t device_count(const Listing& listing) { return devices_of(listing).size(); }

DriverGroup with(DriverGroup drivers, Candidate* newcomer) {
    drivers.push_back(newcomer);
    return drivers;
}

/// Returns whether each driver, probed alone, still has its devices. The listings may be days old,
/// and a GPU that has failed since must not get another driver dropped.
bool are_listings_current(const DriverGroup& drivers, const Probe& probe) {
    std::vector<ProbeRequest> controls;
    for (const Candidate* driver : drivers)
        controls.push_back({.libraries = {driver->library}, .is_control = true});
    const auto verdicts = probe(controls);
    return std::ranges::equal(drivers, verdicts, [](const Candidate* driver, const Verdict& now) {
        return device_count(now.listing) >= device_count(driver->listing);
    });
}

/// Returns what goes wrong when the drivers share a process, in words that follow "one of them", or
/// an empty string if nothing does.
std::string failure_among(DriverGroup drivers, const Probe& probe) {
    std::ranges::sort(drivers);
    ProbeRequest request;
    for (const Candidate* driver : drivers) {
        request.libraries.push_back(driver->library);
        request.least_devices += device_count(driver->listing);
    }
    const auto verdict = probe({request}).front();
    if (verdict.fault) return describe(*verdict.fault);
    const bool has_lost = verdict.probed && device_count(verdict.listing) < request.least_devices;
    return has_lost && are_listings_current(drivers, probe) ? "loses a device" : "";
}

void drop_for_conflict(Candidate& loser, const DriverGroup& winners, const std::string& failure,
                       const Probe& probe) {
    auto rivals = winners;
    if (winners.size() > 1) {
        std::erase_if(rivals, [&](Candidate* winner) {
            return failure_among({winner, &loser}, probe).empty();
        });
    }
    // If no pair fails, it takes three or more drivers, and all the winners are named.
    for (const Candidate* rival : rivals.empty() ? winners : rivals)
        loser.rivals.push_back(rival->library);
    loser.drop(Fate::conflict,
               text::concat(loser.library, " works alone, but beside ",
                            text::join(loser.rivals, " and "), " one of them ", failure));
}

}  // namespace

bool outranks(const Candidate& left, const Candidate& right) {
    const auto rank = [](const Candidate& driver) {
        auto kind = DeviceType::custom;
        const auto devices = devices_of(driver.listing);
        for (const auto& device : devices) kind = std::min(kind, device.type);
        return std::tuple(devices.empty(), kind, !driver.is_of_environment(),
                          preference_of_best(devices), -std::ssize(devices));
    };
    return rank(left) < rank(right);
}

void resolve_conflicts(std::vector<Candidate*> group, const Probe& probe) {
    if (group.size() < 2) return;
    const auto of_all = failure_among(group, probe);
    if (of_all.empty()) return;

    std::ranges::stable_sort(group,
                             [](auto* left, auto* right) { return outranks(*left, *right); });
    DriverGroup winners{group.front()};
    for (std::size_t i = 1; i < group.size(); ++i) {
        const bool is_all = winners.size() + 1 == group.size();
        const auto failure = is_all ? of_all : failure_among(with(winners, group[i]), probe);
        if (failure.empty()) {
            winners.push_back(group[i]);
        } else {
            drop_for_conflict(*group[i], winners, failure, probe);
        }
    }
}

}  // namespace anycl::discovery
