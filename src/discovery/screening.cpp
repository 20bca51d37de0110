#include "discovery/screening.hpp"

#include <algorithm>

#include "discovery/conflicts.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using Group = std::vector<Candidate*>;

template <typename Predicate>
Group kept_where(std::vector<Candidate>& candidates, Predicate wanted) {
    Group group;
    for (Candidate& candidate : candidates) {
        if (candidate.is_kept() && wanted(candidate)) group.push_back(&candidate);
    }
    return group;
}

/// Probes each driver in a process of its own, and adds those without a verdict to `unprobed`.
void probe_each_alone(const Group& group, const Probe& probe, Group& unprobed) {
    std::vector<ProbeRequest> requests;
    for (const Candidate* candidate : group) {
        requests.push_back({.libraries = {candidate->library},
                            .least_devices = candidate->is_registered() ? 0U : 1U});
    }
    const auto verdicts = probe(requests);
    for (std::size_t i = 0; i < group.size(); ++i) {
        group[i]->listing = verdicts[i].listing;
        if (verdicts[i].fault) drop_for(*group[i], *verdicts[i].fault);
        if (!verdicts[i].probed) unprobed.push_back(group[i]);
    }
}

/// Returns the candidate's devices that are not among `offered`. Each offered device matches only
/// once, as a machine may have two of a kind.
std::vector<DeviceListing> new_devices(const Candidate& candidate,
                                       std::vector<DeviceListing> offered) {
    std::vector<DeviceListing> added;
    for (const auto& device : devices_of(candidate.listing)) {
        const auto match = std::ranges::find_if(
            offered, [&device](const auto& other) { return is_same_device(device, other); });
        if (match != offered.end()) {
            offered.erase(match);
        } else {
            added.push_back(device);
        }
    }
    return added;
}

/// An old copy stays if the new one fails, or has dropped a device that the old one serves.
void drop_outdated(std::vector<Candidate>& candidates) {
    for (Candidate& old : candidates) {
        if (!old.is_kept() || old.newer_copy.empty()) continue;
        const auto newer = kept_where(
            candidates, [&old](const Candidate& other) { return other.library == old.newer_copy; });
        if (newer.empty() || !new_devices(old, devices_of(newer[0]->listing)).empty()) continue;
        old.drop(Fate::outdated, text::concat(old.library, " is an outdated copy of ",
                                              old.newer_copy, ", which has all its devices"));
    }
}

/// Keeps an unregistered driver only if it has devices that `offered` lacks, and adds them to it.
void adopt_if_useful(Candidate& candidate, std::vector<DeviceListing>& offered) {
    std::vector<std::string> added;
    for (auto& device : new_devices(candidate, offered)) {
        added.push_back(device.name);
        offered.push_back(std::move(device));
    }
    if (!added.empty()) {
        candidate.reason = "nothing registers it, and only it offers " + text::join(added, ", ");
    } else {
        candidate.drop(Fate::not_needed, devices_of(candidate.listing).empty()
                                             ? "it is unregistered and has no device"
                                             : "it is unregistered and has no new device");
    }
}

/// A driver that does not work must not make a program set aside one that does. The drivers are
/// tried from the most preferred on, and those that a working one outranks are left alone.
void test_rivals_of_direct_drivers(std::vector<Candidate>& candidates, const Probe& probe) {
    auto rivals =
        kept_where(candidates, [](const Candidate& c) { return !devices_of(c.listing).empty(); });
    const auto is_direct = [](const Candidate* rival) { return rival->listing.front().is_direct; };
    if (rivals.size() < 2 || std::ranges::none_of(rivals, is_direct)) return;
    const auto rank = [](const Candidate* rival) {
        return preference_of_best(devices_of(rival->listing));
    };
    std::ranges::stable_sort(rivals, {}, rank);
    const Candidate* working = nullptr;
    for (Candidate* rival : rivals) {
        if (working && rank(working) < rank(rival)) break;
        const auto devices = devices_of(rival->listing);
        const std::size_t best =
            std::ranges::min_element(devices, {}, preference) - devices.begin();
        const auto fault = probe({{{rival->library}, best}}).front().fault;
        // A library that only the program can load says nothing of its device.
        rival->fails_test = fault && fault->kind != Fault::Kind::load_failed;
        if (!working && !rival->fails_test) working = rival;
    }
}

}  // namespace

void drop_for(Candidate& candidate, const Fault& fault) {
    const auto fate = [&fault] {
        switch (fault.kind) {
            case Fault::Kind::load_failed: return Fate::load_failed;
            case Fault::Kind::not_a_driver: return Fate::invalid_library;
            case Fault::Kind::is_loader: return Fate::is_loader;
            case Fault::Kind::crashed: return Fate::crashed;
            case Fault::Kind::hung: return Fate::hung;
            default: return Fate::nonsense;
        }
    }();
    candidate.listing.clear();
    candidate.drop(fate, text::concat(candidate.library, ' ', describe(fault)));
}

void screen(std::vector<Candidate>& candidates, const Probe& probe) {
    const auto is_last_resort = [](const Candidate& c) { return c.origin == Origin::last_resort; };
    Group unprobed;
    probe_each_alone(kept_where(candidates, std::not_fn(is_last_resort)), probe, unprobed);
    drop_outdated(candidates);

    // Registered candidates precede the others.
    std::vector<DeviceListing> offered;
    for (Candidate& candidate : candidates) {
        if (candidate.is_kept() && is_last_resort(candidate)) {
            if (offered.empty()) {
                probe_each_alone({&candidate}, probe, unprobed);
            } else {
                candidate.drop(Fate::not_needed,
                               "it is unregistered, and other drivers have devices");
            }
        }
        if (!candidate.is_kept()) continue;
        if (candidate.is_registered()) {
            for (auto& device : devices_of(candidate.listing)) offered.push_back(std::move(device));
        } else {
            adopt_if_useful(candidate, offered);
        }
    }
    // A driver that loads only with the program's libraries would fail every probe of a group.
    const auto is_probed = [&unprobed](const Candidate& candidate) {
        return std::ranges::count(unprobed, &candidate) == 0;
    };
    resolve_conflicts(kept_where(candidates, is_probed), probe);
    test_rivals_of_direct_drivers(candidates, probe);
}

}  // namespace anycl::discovery
