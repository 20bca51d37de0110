// One driver that is registered twice, and one device that two drivers offer.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "doctor/shell_advice.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Fate;

bool is_mapping_layer(const Case& patient, const DeviceResult& device) {
    return patient.driver_of(device).candidate.origin == discovery::Origin::package;
}

/// Installers leave one more manifest at each update, and one fix sets them all aside.
std::string disable_twins(const Case& patient, const Candidate& candidate) {
    const auto& paths = patient.paths;
    std::string others;
    for (const Driver& driver : patient.facts.drivers) {
        const Candidate& twin = driver.candidate;
        if (&twin != &candidate && twin.fate == Fate::duplicate &&
            twin.rivals == candidate.rivals && paths.is_absolute(twin.source) &&
            paths.parent(twin.source) == paths.parent(candidate.source) &&
            !patient.place.is_sandbox())
            others += without_advice(patient.remedies.disable(twin)) + " && ";
    }
    return others + patient.remedies.disable(candidate);
}

/// Only ocl-icd lists a library twice, and only if both manifests are in its one folder.
void check_twin(Case& patient, const Candidate& candidate) {
    const auto& first = candidate.rivals.empty() ? candidate.source : candidate.rivals.front();
    const auto& paths = patient.paths;
    const bool same_place = paths.is_absolute(first)
                                ? paths.parent(first) == paths.parent(candidate.source)
                                : first == candidate.source;
    Finding finding{Id::driver_duplicate,
                    Severity::note,
                    candidate.library + " is registered more than once",
                    {"by " + first, "by " + candidate.source}};
    if (patient.is_linux()) {
        finding.evidence.emplace_back(
            "anycl loads it once; ocl-icd lists it once for each manifest in its folder");
    }
    if (same_place && patient.is_linux()) {
        finding.severity = Severity::warning;
        finding.fix = disable_twins(patient, candidate);
    }
    patient.add(std::move(finding));
}

/// An update has moved the driver and registered it anew, and the old value is still there.
void check_leftover(Case& patient, const Candidate& candidate) {
    patient.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} {}", candidate.source, text::join(candidate.repairs, ", and ")),
                 {"another entry gives this driver, so this one is left over"},
                 patient.remedies.disable(candidate)});
}

void check_old_copy(Case& patient, const Candidate& candidate) {
    Finding finding{Id::driver_duplicate,
                    Severity::warning,
                    fmt::format("two copies of {} offer {}", title_of(candidate),
                                device_names(candidate.listing)),
                    {"outdated: " + lineage_of(candidate), "current: " + candidate.newer_copy,
                     "anycl leaves the outdated one out; other loaders list each device twice, and "
                     "an old copy may crash on a new GPU"},
                    patient.remedies.disable(candidate)};
    if (candidate.origin == discovery::Origin::adapter) {
        finding.evidence[0] += ", release " + candidate.release;
        finding.fix = patient.remedies.with_advice(finding.fix, "choose one release for all GPUs");
    }
    patient.add(std::move(finding));
}

void check_shared_devices(Case& patient) {
    const auto& devices = patient.report.devices;
    for (auto later = devices.begin(); later != devices.end(); ++later) {
        const auto earlier =
            std::find_if(devices.begin(), later, [&later](const DeviceResult& other) {
                return other.driver != later->driver &&
                       is_same_device(other.listing, later->listing);
            });
        if (earlier == later) continue;
        // Between different drivers, equal names alone prove little, and having both may be the
        // point.
        const bool is_certain = earlier->platform == later->platform ||
                                !later->listing.pci_address.empty() || !later->listing.uuid.empty();
        const auto& spare = earlier->works || !later->works ? *later : *earlier;
        if (is_mapping_layer(patient, *earlier) || is_mapping_layer(patient, *later)) continue;
        const Driver& owner = patient.driver_of(spare);
        patient.add({Id::driver_duplicate,
                     is_certain ? Severity::warning : Severity::note,
                     later->listing.name + " is offered by two platforms",
                     {fmt::format("{}, from {}", earlier->platform, earlier->driver),
                      fmt::format("{}, from {}", later->platform, later->driver),
                      "a program that uses every device uses this one twice"},
                     patient.is_only_driver_of_a_gpu(owner)
                         ? "choose devices by platform in the program, as each of the two is needed"
                         : patient.remedies.disable(owner.candidate)});
    }
}

/// Makers name a GPU in their own way, so only the maker can be compared.
void check_mapping_layer(Case& patient) {
    const auto& devices = patient.report.devices;
    for (const DeviceResult& mapped : devices) {
        const auto is_native = [&](const DeviceResult& other) {
            return other.works && other.listing.type == discovery::DeviceType::gpu &&
                   vendor_of(other.listing) == vendor_of(mapped.listing) &&
                   !is_mapping_layer(patient, other);
        };
        if (!is_mapping_layer(patient, mapped) || std::ranges::none_of(devices, is_native))
            continue;
        patient.add({Id::driver_duplicate,
                     Severity::warning,
                     "Microsoft's OpenCL on Direct3D 12 offers a GPU that has a driver of its own",
                     {fmt::format("{}, from {}", mapped.listing.name, mapped.driver),
                      "anycl lists it last of the GPUs; a program that uses every device may crash "
                      "on it"},
                     patient.remedies.disable(patient.driver_of(mapped).candidate)});
    }
}

}  // namespace

void check_duplicates(Case& patient) {
    for (const Driver& driver : patient.facts.drivers) {
        const Candidate& candidate = driver.candidate;
        if (candidate.fate != Fate::duplicate && candidate.fate != Fate::outdated) continue;
        if (candidate.origin == discovery::Origin::registry && !candidate.repairs.empty()) {
            check_leftover(patient, candidate);
        } else if (candidate.fate == Fate::outdated) {
            check_old_copy(patient, candidate);
        } else {
            check_twin(patient, candidate);
        }
    }
    check_shared_devices(patient);
    check_mapping_layer(patient);
}

}  // namespace anycl::doctor
