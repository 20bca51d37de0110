#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Fate;

/// "it is empty" becomes "/etc/OpenCL/vendors/a.icd is empty".
std::string headline(const Candidate& candidate) {
    const auto& reason = candidate.reason;
    return reason.starts_with("it ") ? candidate.label() + reason.substr(2)
                                     : fmt::format("{}: {}", candidate.label(), reason);
}

/// Whether another entry gives the driver that this one was meant to, such as its 64-bit twin.
bool has_working_twin(const Case& patient, const Candidate& candidate) {
    const auto family = [](const Candidate& driver) {
        const auto name = discovery::library_stem(driver.name);
        return text::replace_all(text::replace_all(name, "32", ""), "64", "");
    };
    return !candidate.name.empty() &&
           std::ranges::any_of(patient.facts.drivers, [&](const Driver& other) {
               return other.candidate.is_kept() && other.candidate.is_registered() &&
                      family(other.candidate) == family(candidate);
           });
}

std::string restore(const Case& patient, const Driver& driver) {
    const auto reinstall = patient.remedies.reinstall(driver.candidate);
    return reinstall.empty() ? disable_or_repair(patient, driver, "or reinstall the driver")
                             : reinstall;
}

/// Intel's packages for pip and conda register an FPGA emulator that they do not bring.
bool is_left_out_by_its_package(const Candidate& candidate) {
    const auto names = text::lower(candidate.name + os::posix_paths.file_name(candidate.source));
    return candidate.fate == Fate::missing_library && candidate.is_of_environment() &&
           (text::contains(names, "fpga") || text::contains(names, "intelocl_emu"));
}

void check_manifest(Case& patient, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    Finding finding{
        Id::manifest_broken, Severity::error, headline(candidate), {}, restore(patient, driver)};
    if (text::contains(candidate.reason, "Permission denied") ||
        text::contains(candidate.reason, "(error 5)")) {
        auto path = candidate.library.empty() ? candidate.name : candidate.library;
        if (path.empty()) path = candidate.source;
        finding.fix = patient.remedies.make_readable(path);
    } else if (is_left_out_by_its_package(candidate)) {
        finding.severity = Severity::note;
        finding.evidence = {"the package registers an FPGA emulator that it does not bring"};
        finding.fix.clear();
    } else if (candidate.fate == Fate::missing_library &&
               candidate.origin == discovery::Origin::wheel &&
               text::contains(candidate.name, "libintelocl")) {
        finding.evidence = {"`pip install --target` drops the libraries of Intel's wheels"};
        finding.fix = patient.remedies.with_advice("pip install intel-opencl-rt intel-cmplr-lib-rt",
                                                   "without --target");
    } else if (candidate.fate == Fate::is_loader) {
        finding.fix = patient.remedies.disable(candidate);
    } else if (!candidate.repairs.empty() && !candidate.library.empty() &&
               candidate.fate == Fate::bad_manifest) {
        finding.fix = patient.remedies.rewrite(candidate);
    } else if (has_working_twin(patient, candidate)) {
        finding.severity = Severity::warning;
        finding.evidence.emplace_back(
            "another entry gives this driver, so this one is probably left over");
        finding.fix = patient.remedies.disable(candidate);
    }
    patient.add(std::move(finding));
}

void check_architecture(Case& patient, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    const bool is_spare = has_working_twin(patient, candidate);
    patient.add({Id::driver_wrong_architecture,
                 is_spare ? Severity::note : Severity::error,
                 candidate.reason,
                 {lineage_of(candidate)},
                 is_spare ? ""
                          : disable_or_repair(patient, driver,
                                              "then install its build for this architecture")});
}

/// Such a manifest comes along when an environment is copied from a Mac.
bool is_for_macos(const Candidate& candidate) {
    return text::contains(candidate.name, "OpenCL.framework") || candidate.name.ends_with(".dylib");
}

void check_foreign_manifest(Case& patient, const Candidate& candidate) {
    patient.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} is for macOS, and gives no driver here", candidate.source),
                 {lineage_of(candidate)},
                 patient.remedies.disable(candidate)});
}

void check_repairs(Case& patient, const Candidate& candidate) {
    patient.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} {}", candidate.source, text::join(candidate.repairs, ", and ")),
                 {"anycl reads it all the same; other loaders drop " + title_of(candidate) +
                  " without a word"},
                 patient.remedies.rewrite(candidate)});
}

/// Container images make up for the missing file with a variable that only some loaders read.
bool hangs_on_a_variable(const Case& patient, const Candidate& candidate) {
    const auto* known = discovery::identify(candidate.name);
    const auto is_its_manifest = [&](const Driver& other) {
        return patient.paths.is_absolute(other.candidate.source) &&
               discovery::identify(other.candidate.name) == known;
    };
    return candidate.source == discovery::variable::filenames && known && patient.is_linux() &&
           known->adoption == discovery::KnownDriver::Adoption::if_it_adds_a_device &&
           !devices_of(candidate.listing).empty() &&
           patient.facts.system.variable(discovery::variable::vendors).empty() &&
           std::ranges::none_of(patient.facts.drivers, is_its_manifest);
}

void check_unregistered(Case& patient, const Candidate& candidate) {
    if (candidate.is_registered() && !hangs_on_a_variable(patient, candidate)) return;
    Finding finding{
        Id::driver_unregistered,
        Severity::warning,
        fmt::format("{} is installed, but {}", title_of(candidate), lack_of_registration(patient)),
        {fmt::format("{} offers {}", candidate.library, device_names(candidate.listing)),
         candidate.is_registered()
             ? "only OCL_ICD_FILENAMES names it, which many builds of ocl-icd ignore"
             : "anycl has adopted it; other loaders do not see it"},
        patient.remedies.register_driver(candidate)};
    const auto& hardware = patient.facts.hardware;
    if (vendor_of(candidate) == vendor::nvidia && !hardware.nvidia_matching_library.empty() &&
        hardware.nvidia_library_version != hardware.nvidia_module_version) {
        finding.evidence.push_back(
            fmt::format("it matches the kernel module, {}, while libnvidia-opencl.so.1 leads to {}",
                        hardware.nvidia_module_version, hardware.nvidia_library_version));
    }
    patient.add(std::move(finding));
}

/// Somebody chose that, so it is a note, unless it leaves nothing to run on.
void check_switch(Case& patient, const Driver& driver) {
    auto candidate = driver.candidate;
    candidate.library = candidate.name;
    const bool matters = !patient.has_listed_device() || patient.lacks_hardware_for(driver);
    patient.add({Id::device_hidden,
                 patient.has_listed_device() ? Severity::note : Severity::error,
                 title_of(candidate) + " is switched off in the registry",
                 {fmt::format("{}: {}", candidate.source, candidate.reason)},
                 patient.remedies.register_driver(candidate),
                 matters});
    patient.account_for(driver);
}

}  // namespace

std::string_view lack_of_registration(const Case& patient) {
    return patient.is_windows() ? "the registry does not name it" : "no manifest names it";
}

void check_registration(Case& patient, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    if (candidate.library.empty() && is_for_macos(candidate)) {
        check_foreign_manifest(patient, candidate);
        return;
    }
    switch (candidate.fate) {
        case Fate::bad_manifest:
        case Fate::missing_library:
        case Fate::is_loader: check_manifest(patient, driver); break;
        case Fate::foreign_library: check_architecture(patient, driver); break;
        case Fate::invalid_library:
        case Fate::nonsense:
            patient.add({Id::driver_invalid,
                         candidate.is_registered() ? Severity::error : Severity::warning,
                         candidate.reason,
                         {lineage_of(candidate)},
                         restore(patient, driver)});
            break;
        case Fate::switched_off: check_switch(patient, driver); return;
        case Fate::duplicate:
        case Fate::outdated: return;
        default:
            if (!candidate.repairs.empty()) check_repairs(patient, candidate);
            if (candidate.is_kept()) check_unregistered(patient, candidate);
            return;
    }
    if (!has_working_twin(patient, candidate)) patient.account_for(driver);
}

}  // namespace anycl::doctor
