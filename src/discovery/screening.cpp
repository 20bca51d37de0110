#include "discovery/screening.hpp"

#include <algorithm>
#include <limits>

#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

/// Pointers into one vector, so their order is the order of loading.
using Group = std::vector<Candidate*>;

template <typename Predicate>
Group kept_where(std::vector<Candidate>& candidates, Predicate wanted) {
    Group group;
    for (Candidate& candidate : candidates) {
        if (candidate.is_kept() && wanted(candidate)) group.push_back(&candidate);
    }
    return group;
}

void try_alone(const Group& group, const Probe& probe) {
    std::vector<Trial> trials;
    for (const Candidate* candidate : group) {
        trials.push_back(
            {.libraries = {candidate->library}, .needs_device = !candidate->is_registered()});
    }
    const auto verdicts = probe(trials);
    for (std::size_t i = 0; i < group.size(); ++i) {
        group[i]->listing = verdicts[i].listing;
        if (verdicts[i].fault) drop_for(*group[i], *verdicts[i].fault);
    }
}

/// Each offered device answers for one only, as a machine may have two of a kind.
std::vector<DeviceListing> new_devices(const Candidate& candidate,
                                       std::vector<DeviceListing> offered) {
    std::vector<DeviceListing> news;
    for (const auto& device : devices_of(candidate.listing)) {
        const auto twin = std::ranges::find_if(
            offered, [&device](const auto& other) { return is_same_device(device, other); });
        if (twin != offered.end()) {
            offered.erase(twin);
        } else {
            news.push_back(device);
        }
    }
    return news;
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

/// Keeps an unregistered driver only for a device that is not yet on offer, and adds those.
void adopt_if_useful(Candidate& candidate, std::vector<DeviceListing>& offered) {
    std::vector<std::string> news;
    for (auto& device : new_devices(candidate, offered)) {
        news.push_back(device.name);
        offered.push_back(std::move(device));
    }
    if (!news.empty()) {
        candidate.reason = "nothing registers it, and only it offers " + text::join(news, ", ");
    } else {
        candidate.drop(Fate::not_needed, devices_of(candidate.listing).empty()
                                             ? "it is unregistered and has no device"
                                             : "it is unregistered and has no new device");
    }
}

Trial together(Group group, Candidate* newcomer = nullptr) {
    if (newcomer) group.push_back(newcomer);
    std::ranges::sort(group);
    Trial trial;
    for (const Candidate* candidate : group) trial.libraries.push_back(candidate->library);
    return trial;
}

/// Lower is better: the best device's kind, then the number of devices.
std::pair<int, int> merit(const Candidate* candidate) {
    std::pair<int, int> result{std::numeric_limits<int>::max(), 0};
    for (const auto& device : devices_of(candidate->listing)) {
        result = {std::min(result.first, preference(device)), result.second - 1};
    }
    return result;
}

void drop_for_conflict(Candidate& loser, const Group& winners, const Fault& fault,
                       const Probe& probe) {
    std::vector<Trial> pairs;
    for (Candidate* winner : winners) pairs.push_back(together({winner}, &loser));
    const auto verdicts = winners.size() > 1 ? probe(pairs) : std::vector<Verdict>(1);
    // It may take three to fail.
    const bool pinned =
        std::ranges::any_of(verdicts, [](const Verdict& v) { return v.fault.has_value(); });
    for (std::size_t i = 0; i < winners.size(); ++i) {
        if (!pinned || verdicts[i].fault) loser.rivals.push_back(winners[i]->library);
    }
    loser.drop(Fate::conflict,
               text::concat(loser.library, " works alone, but beside ",
                            text::join(loser.rivals, " and "), " one of them ", describe(fault)));
}

void resolve_conflicts(Group group, const Probe& probe) {
    if (group.size() < 2) return;
    const auto whole = probe({together(group)}).front();
    if (!whole.fault) return;

    std::ranges::stable_sort(group, {}, merit);
    Group winners{group.front()};
    for (std::size_t i = 1; i < group.size(); ++i) {
        const bool is_whole = winners.size() + 1 == group.size();
        const auto fault = (is_whole ? whole : probe({together(winners, group[i])}).front()).fault;
        if (fault) {
            drop_for_conflict(*group[i], winners, *fault, probe);
        } else {
            winners.push_back(group[i]);
        }
    }
}

}  // namespace

void drop_for(Candidate& candidate, const Fault& fault) {
    const auto fate = [&fault] {
        switch (fault.kind) {
            case Fault::Kind::load_failed: return Fate::load_failed;
            case Fault::Kind::not_a_driver: return Fate::invalid_library;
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
    try_alone(kept_where(candidates, std::not_fn(is_last_resort)), probe);
    drop_outdated(candidates);

    // Registered candidates precede the others.
    std::vector<DeviceListing> offered;
    for (Candidate& candidate : candidates) {
        if (candidate.is_kept() && is_last_resort(candidate)) {
            if (offered.empty()) {
                try_alone({&candidate}, probe);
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
    resolve_conflicts(kept_where(candidates, [](const Candidate&) { return true; }), probe);
}

}  // namespace anycl::discovery
