#include "discovery/arrangement.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "discovery/device_selector.hpp"
#include "discovery/manifest.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using Platform = Arrangement::Platform;

const PlatformListing& listing_of(const Platform& platform,
                                  const std::vector<Candidate>& candidates) {
    return candidates[platform.candidate].listing[platform.position];
}

/// Users' saved platform numbers depend on the order of the system's usual loader. ocl-icd sorts by
/// the count of devices. On Windows the adapters' order stays, but CPUs and the mapping layer go
/// last.
std::array<std::ptrdiff_t, 3> sort_key(const Candidate& driver, const PlatformListing& platform) {
    const auto count = [&platform](DeviceType type) {
        return std::ranges::count(platform.devices, type, &DeviceListing::type);
    };
    if (has_suffix_ignoring_case(driver.library, ".dll"))
        return {count(DeviceType::gpu) > 0, driver.origin != Origin::package, 0};
    return {count(DeviceType::gpu), count(DeviceType::cpu), std::ssize(platform.devices)};
}

std::vector<Platform> sorted_platforms(const std::vector<Candidate>& candidates, bool sort) {
    std::vector<Platform> platforms;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (!candidates[i].is_kept()) continue;
        for (std::size_t j = 0; j < candidates[i].listing.size(); ++j) platforms.push_back({i, j});
    }
    if (sort) {
        std::ranges::stable_sort(platforms, std::greater(), [&](const Platform& platform) {
            return sort_key(candidates[platform.candidate], listing_of(platform, candidates));
        });
    }
    return platforms;
}

bool can_share_a_process(const Platform& left, const Platform& right,
                         const std::vector<Candidate>& candidates) {
    return left.candidate == right.candidate ||
           (!listing_of(left, candidates).is_direct && !listing_of(right, candidates).is_direct);
}

/// Moves the platforms that can share a process with `leader` to the front, and returns the rest.
auto partition_by(const Platform leader, std::vector<Platform>& platforms,
                  const std::vector<Candidate>& candidates) {
    return std::ranges::stable_partition(platforms, [&](const Platform& platform) {
        return can_share_a_process(platform, leader, candidates);
    });
}

/// Puts the side with the preferred device first, so that the devices which a program sees without
/// ANYCL_DEVICES are numbered from 0.
void lead_with_preferred_side(std::vector<Platform>& platforms,
                              const std::vector<Candidate>& candidates) {
    const auto best_rank = [&candidates](const Platform& platform) {
        const auto& devices = listing_of(platform, candidates).devices;
        return std::tuple(devices.empty(), candidates[platform.candidate].fails_test,
                          preference_of_best(devices));
    };
    if (!platforms.empty())
        partition_by(std::ranges::min(platforms, {}, best_rank), platforms, candidates);
}

/// Keeps only the platforms that can share a process with the first.
void set_other_sides_aside(Arrangement& result, const std::vector<Candidate>& candidates) {
    if (result.platforms.empty()) return;
    const auto others = partition_by(result.platforms.front(), result.platforms, candidates);
    result.set_aside.assign(others.begin(), others.end());
    result.platforms.erase(others.begin(), others.end());
    for (const Platform& platform : result.set_aside)
        result.decisions.push_back(why_set_aside(platform, result, candidates));
}

std::string no_match_error(const std::string& selector, const std::vector<ListedDevice>& offers) {
    auto error = text::concat(variable::devices, '=', selector, " selects no device; ");
    if (offers.empty()) return error + "there is none";
    std::vector<std::string> names;
    names.reserve(offers.size());
    for (const ListedDevice& offer : offers) {
        names.push_back(text::concat(names.size(), " (", name_of(offer.device->type), ", ",
                                     offer.device->name, ')'));
    }
    return error + "the devices are " + text::join(names, ", ");
}

std::string for_rank(const std::optional<LocalRank>& rank) {
    if (!rank) return {};
    return text::concat(" for rank ", rank->number, " (",
                        rank->variable.empty() ? "no launcher gave one" : rank->variable, ')');
}

/// Keeps the chosen devices, and their platforms in the order of their first choice.
void apply_selector(Arrangement& result, const Settings& settings,
                    const std::vector<ListedDevice>& offers) {
    const auto& selector = settings.devices;
    const auto selection =
        select_devices(selector, offers, settings.local_rank.value_or(LocalRank{}).number);
    const auto all = std::exchange(result.platforms, {});
    for (const auto& [index, term] : selection.choices) {
        const auto& owner = *std::ranges::find_if(all, [index = index](const Platform& platform) {
            return !platform.devices.empty() && index <= platform.devices.back().index;
        });
        auto place = std::ranges::find_if(result.platforms, [&owner](const Platform& platform) {
            return platform.candidate == owner.candidate && platform.position == owner.position;
        });
        if (place == result.platforms.end()) {
            place = result.platforms.insert(place, {owner.candidate, owner.position});
        }
        place->devices.push_back({index - owner.devices.front().index, index, term});
    }
    for (std::size_t index = 0; index < offers.size(); ++index) {
        if (std::ranges::count(selection.choices, index, &Selection::Choice::index) > 0) continue;
        result.decisions.push_back(text::concat("hid the device ", offers[index].device->name, ": ",
                                                variable::devices, '=', selector, " leaves it out",
                                                for_rank(settings.local_rank)));
    }
    for (const auto& term : selection.unmatched_terms) {
        result.decisions.push_back(
            text::concat("no device matches '", term, "' in ", variable::devices));
    }
    if (selection.choices.empty())
        result.selection_error = text::printable(no_match_error(selector, offers));
}

}  // namespace

Arrangement arrange(const std::vector<Candidate>& candidates, const Settings& settings) {
    Arrangement result{.platforms = sorted_platforms(candidates, settings.sort_platforms)};
    lead_with_preferred_side(result.platforms, candidates);
    std::vector<ListedDevice> offers;
    for (Platform& platform : result.platforms) {
        const auto& listing = listing_of(platform, candidates);
        for (const auto& device : listing.devices) {
            platform.devices.push_back({platform.devices.size(), offers.size()});
            offers.push_back({&listing, &device});
        }
    }
    // Many programs give up at the first platform that has no device.
    if (!offers.empty() && !settings.strict) {
        std::erase_if(result.platforms, [&](const Platform& platform) {
            if (!platform.devices.empty()) return false;
            result.decisions.push_back(text::concat(
                "hid the platform ", listing_of(platform, candidates).name, ": it has no device"));
            return true;
        });
    }
    if (!settings.devices.empty()) apply_selector(result, settings, offers);
    set_other_sides_aside(result, candidates);
    return result;
}

std::string why_set_aside(const Platform& platform, const Arrangement& arrangement,
                          const std::vector<Candidate>& candidates) {
    const auto& own = listing_of(platform, candidates);
    const auto& chosen = listing_of(arrangement.platforms.front(), candidates);
    auto why = text::concat("set the platform ", own.name, " aside for ", chosen.name, ": ",
                            (own.is_direct ? own : chosen).name,
                            " is no ICD, so one program cannot have both");
    if (candidates[platform.candidate].fails_test)
        return text::concat(why, ", and the device of ", own.name, " fails the test kernel");
    if (platform.devices.empty()) return why;
    return text::concat(why, "; ", variable::devices, '=', platform.devices.front().index,
                        " chooses it instead");
}

bool takes_a_gpu_away(const Platform& platform, const Arrangement& arrangement,
                      const std::vector<Candidate>& candidates) {
    return std::ranges::any_of(listing_of(platform, candidates).devices, [&](const auto& device) {
        const auto offers_it = [&](const Platform& other) {
            return is_among(device, listing_of(other, candidates).devices);
        };
        return device.type == DeviceType::gpu &&
               std::ranges::none_of(arrangement.platforms, offers_it);
    });
}

}  // namespace anycl::discovery
