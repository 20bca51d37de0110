#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "discovery/sources.hpp"
#include "doctor/checks/checks.hpp"
#include "os/paths.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Fate;
using text::shell_quote;

/// "it is empty" becomes "/etc/OpenCL/vendors/a.icd is empty".
std::string headline(const Candidate& candidate) {
    const auto& reason = candidate.reason;
    return reason.starts_with("it ") ? candidate.label() + reason.substr(2)
                                     : fmt::format("{}: {}", candidate.label(), reason);
}

std::string rewrite(const Case& patient, const Candidate& candidate) {
    const auto& path = candidate.source;
    if (!os::is_absolute(path)) {
        const auto list = patient.facts.system.variable(path);
        return Remedies::set(path, text::replace_all(list, candidate.name, candidate.library));
    }
    if (path.ends_with(".icd")) return patient.remedies.write_manifest(path, candidate.library);
    const auto proper = path.substr(0, path.rfind('.')) + ".icd";
    return fmt::format("{} && {}",
                       patient.remedies.on_file(path, fmt::format("mv -n {} {}", shell_quote(path),
                                                                  shell_quote(proper))),
                       patient.remedies.write_manifest(proper, candidate.library));
}

/// Whether another entry gives the driver that this one was meant to, such as its 64-bit twin.
bool has_working_twin(const Case& patient, const Candidate& candidate) {
    const auto family = [](const Candidate& driver) {
        auto name = os::file_name(driver.name);
        name = name.substr(0, name.find(".so"));
        return text::replace_all(text::replace_all(name, "32", ""), "64", "");
    };
    return !candidate.name.empty() &&
           std::ranges::any_of(patient.facts.drivers, [&](const Driver& other) {
               return other.candidate.is_kept() && other.candidate.is_registered() &&
                      family(other.candidate) == family(candidate);
           });
}

std::string restore_or_disable(const Case& patient, const Candidate& candidate) {
    const auto reinstall = patient.remedies.reinstall(candidate);
    return reinstall.empty()
               ? with_advice(patient.remedies.disable(candidate), "or reinstall the driver")
               : reinstall;
}

void check_manifest(Case& patient, const Candidate& candidate) {
    Finding finding{Id::manifest_broken,
                    Severity::error,
                    headline(candidate),
                    {},
                    restore_or_disable(patient, candidate)};
    if (text::contains(candidate.reason, "Permission denied")) {
        auto path = candidate.library.empty() ? candidate.name : candidate.library;
        if (path.empty()) path = candidate.source;
        finding.fix = patient.remedies.as_root(
            fmt::format("chmod a+rX {} {}", shell_quote(os::parent(path)), shell_quote(path)));
    } else if (candidate.fate == Fate::is_loader) {
        finding.fix = patient.remedies.disable(candidate);
    } else if (!candidate.repairs.empty() && !candidate.library.empty() &&
               candidate.fate == Fate::bad_manifest) {
        finding.fix = rewrite(patient, candidate);
    } else if (has_working_twin(patient, candidate)) {
        finding.severity = Severity::warning;
        finding.evidence.emplace_back(
            "another entry gives this driver, so this one is probably left over");
        finding.fix = patient.remedies.disable(candidate);
    }
    patient.add(std::move(finding));
}

void check_architecture(Case& patient, const Candidate& candidate) {
    const bool is_spare = has_working_twin(patient, candidate);
    patient.add({Id::driver_wrong_architecture,
                 is_spare ? Severity::note : Severity::error,
                 candidate.reason,
                 {lineage_of(candidate)},
                 is_spare ? ""
                          : with_advice(patient.remedies.disable(candidate),
                                        "then install the driver's build for this architecture")});
}

void check_repairs(Case& patient, const Candidate& candidate) {
    patient.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} {}", candidate.source, text::join(candidate.repairs, ", and ")),
                 {"anycl reads it all the same; other loaders drop " + title_of(candidate) +
                  " without a word"},
                 rewrite(patient, candidate)});
}

/// Container images make up for the missing file with a variable that only some loaders read.
bool hangs_on_a_variable(const Case& patient, const Candidate& candidate) {
    const auto* known = discovery::identify(candidate.name);
    const auto is_its_manifest = [known](const Driver& other) {
        return os::is_absolute(other.candidate.source) &&
               discovery::identify(other.candidate.name) == known;
    };
    return candidate.source == discovery::variable::filenames && known &&
           known->adoption == discovery::KnownDriver::Adoption::if_it_adds_a_device &&
           !devices_of(candidate.listing).empty() &&
           patient.facts.system.variable(discovery::variable::vendors).empty() &&
           std::ranges::none_of(patient.facts.drivers, is_its_manifest);
}

void check_unregistered(Case& patient, const Candidate& candidate) {
    if (candidate.is_registered() && !hangs_on_a_variable(patient, candidate)) return;
    patient.add({Id::driver_unregistered,
                 Severity::warning,
                 title_of(candidate) + " is installed, but no manifest names it",
                 {fmt::format("{} offers {}", candidate.library, device_names(candidate.listing)),
                  candidate.is_registered()
                      ? "only OCL_ICD_FILENAMES names it, which many builds of ocl-icd ignore"
                      : "anycl has adopted it; other loaders do not see it"},
                 registration_of(patient, candidate)});
}

/// No other loader reads two sources, so only twins within one are listed twice by it.
void check_twin(Case& patient, const Candidate& candidate) {
    const auto& first = candidate.rivals.empty() ? candidate.source : candidate.rivals.front();
    const bool same_place = os::is_absolute(first)
                                ? os::parent(first) == os::parent(candidate.source)
                                : first == candidate.source;
    patient.add({Id::driver_duplicate,
                 same_place ? Severity::warning : Severity::note,
                 candidate.library + " is registered twice",
                 {"by " + first, "by " + candidate.source,
                  "anycl loads it once; ocl-icd lists it once for each manifest in its folder"},
                 same_place ? patient.remedies.disable(candidate) : ""});
}

}  // namespace

std::string registration_of(const Case& patient, const Candidate& driver) {
    const auto own_folders = text::split(
        patient.facts.system.variable(discovery::variable::vendor_path), os::list_separator);
    const auto folder =
        own_folders.empty() ? std::string(discovery::system_vendors_folder) : own_folders.front();
    const auto* known = discovery::identify(driver.name);
    std::string name(known ? known->manifest : "driver.icd");
    // Another copy of the driver may hold the usual name.
    const auto is_taken = [&](const Driver& other) {
        return other.candidate.source == os::join(folder, name);
    };
    while (std::ranges::any_of(patient.facts.drivers, is_taken)) name.insert(0, "another-");
    return fmt::format("{} && {}",
                       patient.remedies.on_file(folder, "mkdir -p " + shell_quote(folder)),
                       patient.remedies.write_manifest(os::join(folder, name), driver.library));
}

void check_registration(Case& patient, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    switch (candidate.fate) {
        case Fate::bad_manifest:
        case Fate::missing_library:
        case Fate::is_loader: check_manifest(patient, candidate); break;
        case Fate::foreign_library: check_architecture(patient, candidate); break;
        case Fate::invalid_library:
        case Fate::nonsense:
            patient.add({Id::driver_invalid,
                         candidate.is_registered() ? Severity::error : Severity::warning,
                         candidate.reason,
                         {lineage_of(candidate)},
                         restore_or_disable(patient, candidate)});
            break;
        case Fate::duplicate: check_twin(patient, candidate); return;
        default:
            if (!candidate.repairs.empty()) check_repairs(patient, candidate);
            if (candidate.is_kept()) check_unregistered(patient, candidate);
            return;
    }
    if (!has_working_twin(patient, candidate)) patient.account_for(driver);
}

void check_duplicates(Case& patient) {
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
        const auto owner =
            std::ranges::find_if(patient.facts.drivers, [&spare](const Driver& driver) {
                return driver.candidate.is_kept() && driver.candidate.library == spare.driver;
            });
        patient.add({Id::driver_duplicate,
                     is_certain ? Severity::warning : Severity::note,
                     later->listing.name + " is offered by two platforms",
                     {fmt::format("{}, from {}", earlier->platform, earlier->driver),
                      fmt::format("{}, from {}", later->platform, later->driver),
                      "a program that uses every device uses this one twice"},
                     patient.remedies.disable(owner->candidate)});
    }
}

}  // namespace anycl::doctor
