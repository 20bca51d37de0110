#include "discovery/lost_gpus.hpp"

#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "discovery/settings.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

bool has_unusable_file(const Candidate& candidate) {
    using enum Fate;
    const Fate fate = candidate.fate;
    return fate == missing_library || fate == invalid_library || fate == foreign_library;
}

bool has_failed_to_start(const Candidate& candidate) {
    using enum Fate;
    const Fate fate = candidate.fate;
    return fate == load_failed || fate == crashed || fate == hung || fate == nonsense ||
           fate == conflict;
}

bool gives_devices(const Candidate& candidate) {
    return candidate.is_kept() && !devices_of(candidate.listing).empty();
}

const KnownDriver* known_driver_of(const Candidate& candidate) {
    const KnownDriver* known = identify(candidate.name);
    return known ? known : identify(candidate.library);
}

/// Returns a name that all copies of a driver share, such as libamdocl32.so and libamdocl64.so.
std::string family_of(const Candidate& candidate) {
    const auto stem = text::replace_all(library_stem(candidate.name), "32", "64");
    const KnownDriver* known = known_driver_of(candidate);
    if (!known) known = identify(stem);
    return known ? std::string(known->title) : stem;
}

bool may_serve_a_gpu(const Candidate& candidate) {
    // The name counts first, since a simulator calls its device a GPU.
    const KnownDriver* known = known_driver_of(candidate);
    if (known && !known->is_for_gpus) return false;
    const bool has_listed = !candidate.listing.empty() || candidate.fate == Fate::conflict;
    const auto devices = devices_of(candidate.listing);
    return !has_listed || std::ranges::count(devices, DeviceType::gpu, &DeviceListing::type) > 0;
}

/// Returns whether `other` replaces `dropped`, which is then a harmless leftover.
bool replaces(const Candidate& other, const Candidate& dropped) {
    if (family_of(other) != family_of(dropped)) return false;
    // Another copy works, or is registered and failed later, and then its failure is reported.
    if (has_unusable_file(dropped))
        return other.is_kept() || (other.is_registered() && has_failed_to_start(other));
    const auto offered = devices_of(other.listing);
    const auto is_offered = [&offered](const DeviceListing& device) {
        return is_among(device, offered);
    };
    return gives_devices(other) && std::ranges::all_of(devices_of(dropped.listing), is_offered);
}

bool is_lost_gpu(const Candidate& candidate, const std::vector<Candidate>& all) {
    return (has_unusable_file(candidate) || has_failed_to_start(candidate)) &&
           candidate.is_registered() && may_serve_a_gpu(candidate) &&
           std::ranges::none_of(all,
                                [&](const Candidate& other) { return replaces(other, candidate); });
}

std::string describe_loss(const Candidate& candidate) {
    const KnownDriver* known = known_driver_of(candidate);
    auto loss = text::concat("skipped ", known ? known->title : "the driver", " from ",
                             candidate.label(), ": ", candidate.reason);
    if (candidate.fate == Fate::hung)
        loss += text::concat(" (if it is only slow, raise ", variable::probe_timeout, ')');
    return loss;
}

}  // namespace

std::string describe_lost_gpus(const std::vector<Candidate>& candidates) {
    std::vector<std::string> losses;
    for (const Candidate& candidate : candidates) {
        if (is_lost_gpu(candidate, candidates)) losses.push_back(describe_loss(candidate));
    }
    if (losses.empty() || std::ranges::none_of(candidates, gives_devices)) return {};
    constexpr std::size_t most_named = 3;
    if (const auto count = losses.size(); count > most_named) {
        losses.resize(most_named);
        losses.push_back(text::concat("skipped ", count - most_named, " more"));
    }
    return text::printable(text::concat("a GPU may be missing: ", text::join(losses, "; "),
                                        "; run `anycl doctor` for the cause and a remedy"));
}

}  // namespace anycl::discovery
