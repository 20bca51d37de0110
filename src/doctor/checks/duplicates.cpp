// Reports a driver that is registered twice, and a device that two drivers offer.
#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Fate;

bool is_mapping_layer(const CheckContext& context, const DeviceResult& device) {
    return context.driver_of(device).candidate.origin == discovery::Origin::package;
}

/// Installers leave one more manifest at each update, so one fix disables all the duplicates.
std::string disable_duplicates(const CheckContext& context, const Candidate& candidate) {
    const auto& paths = context.paths;
    if (!paths.is_absolute(candidate.source)) return context.fixes.disable(candidate);
    Strings manifests;
    for (const Driver& driver : context.facts.drivers) {
        const Candidate& other = driver.candidate;
        if (other.fate == Fate::duplicate && other.rivals == candidate.rivals &&
            paths.is_absolute(other.source) &&
            paths.parent(other.source) == paths.parent(candidate.source))
            manifests.push_back(other.source);
    }
    return context.fixes.disable_manifests(manifests);
}

bool is_direct_library(const CheckContext& context, const std::string& library) {
    return std::ranges::any_of(context.facts.drivers, [&library](const Driver& driver) {
        return driver.candidate.library == library && driver.is_direct();
    });
}

void note_framework_again(CheckContext& context, const Candidate& candidate) {
    context.add({Id::driver_duplicate,
                 Severity::note,
                 "Apple's OpenCL is named more than once, and anycl loads it once",
                 {"passed over: " + describe_origin(candidate)}});
}

/// Only ocl-icd lists a library twice, and only if both manifests are in its one folder.
void check_duplicate_entry(CheckContext& context, const Candidate& candidate) {
    const auto& first = candidate.rivals.empty() ? candidate.source : candidate.rivals.front();
    const auto& paths = context.paths;
    const bool same_folder = paths.is_absolute(first)
                                 ? paths.parent(first) == paths.parent(candidate.source)
                                 : first == candidate.source;
    Finding finding{Id::driver_duplicate,
                    Severity::note,
                    candidate.library + " is registered more than once",
                    {"by " + first, "by " + candidate.source}};
    const bool is_listed_twice =
        context.is_linux() && !is_direct_library(context, candidate.library);
    if (is_listed_twice) {
        finding.evidence.emplace_back(
            "anycl loads it once; ocl-icd lists it once for each manifest in its folder");
    }
    if (same_folder && is_listed_twice) {
        finding.severity = Severity::warning;
        finding.fix = disable_duplicates(context, candidate);
    }
    context.add(std::move(finding));
}

/// An update has moved the driver and registered it again, and the old registry value remains.
void check_leftover(CheckContext& context, const Candidate& candidate) {
    context.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} {}", candidate.source, text::join(candidate.repairs, ", and ")),
                 {"another entry registers this driver, so this one is left over"},
                 context.fixes.disable(candidate)});
}

void check_old_copy(CheckContext& context, const Candidate& candidate) {
    Finding finding{Id::driver_duplicate,
                    Severity::warning,
                    fmt::format("two copies of {} offer {}", title_of(candidate),
                                device_names(candidate.listing)),
                    {"outdated: " + describe_origin(candidate), "current: " + candidate.newer_copy,
                     "anycl leaves the outdated one out; other loaders list each device twice, and "
                     "an old copy may crash on a new GPU"},
                    context.fixes.disable(candidate)};
    if (candidate.origin == discovery::Origin::adapter) {
        finding.evidence[0] += ", release " + candidate.release;
        finding.fix = context.fixes.with_advice(finding.fix, "choose one release for all GPUs");
    }
    context.add(std::move(finding));
}

void check_shared_devices(CheckContext& context) {
    const auto& devices = context.report.devices;
    for (auto later = devices.begin(); later != devices.end(); ++later) {
        const auto earlier =
            std::find_if(devices.begin(), later, [&later](const DeviceResult& other) {
                return other.driver != later->driver && !other.is_direct && !later->is_direct &&
                       is_same_device(other.listing, later->listing);
            });
        if (earlier == later) continue;
        // Between different drivers, equal device names alone prove little, and the user may want
        // both.
        const bool is_certain = earlier->platform == later->platform ||
                                !later->listing.pci_address.empty() || !later->listing.uuid.empty();
        const auto& spare = earlier->works || !later->works ? *later : *earlier;
        if (is_mapping_layer(context, *earlier) || is_mapping_layer(context, *later)) continue;
        const Driver& owner = context.driver_of(spare);
        context.add({Id::driver_duplicate,
                     is_certain ? Severity::warning : Severity::note,
                     later->listing.name + " is offered by two platforms",
                     {fmt::format("{}, from {}", earlier->platform, earlier->driver),
                      fmt::format("{}, from {}", later->platform, later->driver),
                      "a program that uses every device uses this one twice"},
                     context.is_only_driver_of_a_gpu(owner)
                         ? "choose devices by platform in the program, as each of the two is needed"
                         : context.fixes.disable(owner.candidate)});
    }
}

/// Drivers name the same GPU differently, so only its vendor can be compared.
void check_mapping_layer(CheckContext& context) {
    const auto& devices = context.report.devices;
    for (const DeviceResult& mapped : devices) {
        const auto is_native = [&](const DeviceResult& other) {
            return other.works && other.listing.type == discovery::DeviceType::gpu &&
                   vendor_of(other.listing) == vendor_of(mapped.listing) &&
                   !is_mapping_layer(context, other);
        };
        if (!is_mapping_layer(context, mapped) || std::ranges::none_of(devices, is_native))
            continue;
        context.add({Id::driver_duplicate,
                     Severity::warning,
                     "Microsoft's OpenCL on Direct3D 12 offers a GPU that has a driver of its own",
                     {fmt::format("{}, from {}", mapped.listing.name, mapped.driver),
                      "anycl lists it last of the GPUs; a program that uses every device may crash "
                      "on it"},
                     context.fixes.disable(context.driver_of(mapped).candidate)});
    }
}

}  // namespace

void check_duplicates(CheckContext& context) {
    for (const Driver& driver : context.facts.drivers) {
        const Candidate& candidate = driver.candidate;
        if (candidate.fate != Fate::duplicate && candidate.fate != Fate::outdated) continue;
        if (candidate.origin == discovery::Origin::registry && !candidate.repairs.empty()) {
            check_leftover(context, candidate);
        } else if (candidate.fate == Fate::outdated) {
            check_old_copy(context, candidate);
        } else if (is_apples(candidate) || discovery::wraps_apple_framework(candidate.library)) {
            note_framework_again(context, candidate);
        } else {
            check_duplicate_entry(context, candidate);
        }
    }
    check_shared_devices(context);
    check_mapping_layer(context);
}

}  // namespace anycl::doctor
