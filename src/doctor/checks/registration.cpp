#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Fate;

/// Puts the source's name into the reason: "it is empty" becomes "/etc/OpenCL/vendors/a.icd is
/// empty".
std::string headline(const Candidate& candidate) {
    const auto& reason = candidate.reason;
    return reason.starts_with("it ") ? candidate.label() + reason.substr(2)
                                     : fmt::format("{}: {}", candidate.label(), reason);
}

/// Returns whether another entry registers a working copy of this driver, such as its 64-bit build.
bool has_working_duplicate(const CheckContext& context, const Candidate& candidate) {
    const auto family = [](const Candidate& driver) {
        const auto name = discovery::library_stem(driver.name);
        return text::replace_all(text::replace_all(name, "32", ""), "64", "");
    };
    return !candidate.name.empty() &&
           std::ranges::any_of(context.facts.drivers, [&](const Driver& other) {
               return other.candidate.is_kept() && other.candidate.is_registered() &&
                      family(other.candidate) == family(candidate);
           });
}

std::string restore(const CheckContext& context, const Driver& driver) {
    const auto reinstall = context.fixes.reinstall(driver.candidate);
    return reinstall.empty() ? disable_or_repair(context, driver, "or reinstall the driver")
                             : reinstall;
}

/// Intel's packages for pip and conda register an FPGA emulator that they do not include.
bool is_left_out_by_its_package(const Candidate& candidate) {
    const auto names = text::lower(candidate.name + os::posix_paths.file_name(candidate.source));
    return candidate.fate == Fate::missing_library && candidate.is_of_environment() &&
           (text::contains(names, "fpga") || text::contains(names, "intelocl_emu"));
}

void check_manifest(CheckContext& context, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    Finding finding{
        Id::manifest_broken, Severity::error, headline(candidate), {}, restore(context, driver)};
    if (text::contains(candidate.reason, "Permission denied") ||
        text::contains(candidate.reason, "(error 5)")) {
        auto path = candidate.library.empty() ? candidate.name : candidate.library;
        if (path.empty()) path = candidate.source;
        finding.fix = context.fixes.make_readable(path);
    } else if (is_left_out_by_its_package(candidate)) {
        finding.severity = Severity::note;
        finding.evidence = {"the package registers an FPGA emulator that it does not include"};
        finding.fix.clear();
    } else if (candidate.fate == Fate::missing_library &&
               candidate.origin == discovery::Origin::wheel &&
               text::contains(candidate.name, "libintelocl")) {
        finding.evidence = {"`pip install --target` drops the libraries of Intel's wheels"};
        finding.fix = context.fixes.with_advice("pip install intel-opencl-rt intel-cmplr-lib-rt",
                                                "without --target");
    } else if (candidate.fate == Fate::is_loader) {
        finding.fix = context.fixes.disable(candidate);
    } else if (!candidate.repairs.empty() && !candidate.library.empty() &&
               candidate.fate == Fate::bad_manifest) {
        finding.fix = context.fixes.rewrite(candidate);
    } else if (has_working_duplicate(context, candidate)) {
        finding.severity = Severity::warning;
        finding.evidence.emplace_back(
            "another entry registers this driver, so this one is probably left over");
        finding.fix = context.fixes.disable(candidate);
    }
    context.add(std::move(finding));
}

void check_architecture(CheckContext& context, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    const bool is_spare = has_working_duplicate(context, candidate);
    Finding finding{Id::driver_wrong_architecture,
                    is_spare ? Severity::note : Severity::error,
                    candidate.reason,
                    {describe_origin(candidate)},
                    is_spare ? ""
                             : disable_or_repair(context, driver,
                                                 "then install its build for this architecture")};
    if (context.is_macos() && !is_spare) explain_mac_architecture(finding, context, driver);
    context.add(std::move(finding));
}

/// A manifest for macOS appears when an environment is copied from a Mac.
bool is_for_macos(const Candidate& candidate) {
    return text::contains(candidate.name, "OpenCL.framework") || candidate.name.ends_with(".dylib");
}

void check_foreign_manifest(CheckContext& context, const Candidate& candidate) {
    context.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} is for macOS, and gives no driver here", candidate.source),
                 {describe_origin(candidate)},
                 context.fixes.disable(candidate)});
}

void check_repairs(CheckContext& context, const Candidate& candidate) {
    context.add({Id::manifest_broken,
                 Severity::warning,
                 fmt::format("{} {}", candidate.source, text::join(candidate.repairs, ", and ")),
                 {"anycl reads it anyway; other loaders drop " + title_of(candidate) + " silently"},
                 context.fixes.rewrite(candidate)});
}

/// Container images replace the missing manifest with OCL_ICD_FILENAMES, which only some loaders
/// read.
bool is_registered_by_variable_only(const CheckContext& context, const Candidate& candidate) {
    const auto* known = discovery::identify(candidate.name);
    const auto is_its_manifest = [&](const Driver& other) {
        return context.paths.is_absolute(other.candidate.source) &&
               discovery::identify(other.candidate.name) == known;
    };
    return candidate.source == discovery::variable::filenames && known && context.is_linux() &&
           known->adoption == discovery::KnownDriver::Adoption::if_it_adds_a_device &&
           !devices_of(candidate.listing).empty() &&
           context.facts.system.variable(discovery::variable::vendors).empty() &&
           std::ranges::none_of(context.facts.drivers, is_its_manifest);
}

void check_unregistered(CheckContext& context, const Candidate& candidate) {
    if (candidate.is_registered() && !is_registered_by_variable_only(context, candidate)) return;
    Finding finding{
        Id::driver_unregistered,
        Severity::warning,
        fmt::format("{} is installed, but {}", title_of(candidate), lack_of_registration(context)),
        {fmt::format("{} offers {}", candidate.library, device_names(candidate.listing)),
         candidate.is_registered()
             ? "only OCL_ICD_FILENAMES names it, which many builds of ocl-icd ignore"
             : "anycl has adopted it; other loaders do not see it"},
        context.fixes.register_driver(candidate)};
    if (is_androids(candidate)) {
        finding.severity = Severity::note;
        finding.fix = context.fixes.anycl("run -- PROGRAM");
    }
    const auto& hardware = context.facts.hardware;
    if (vendor_of(candidate) == vendor::nvidia && !hardware.nvidia_matching_library.empty() &&
        hardware.nvidia_library_version != hardware.nvidia_module_version) {
        finding.evidence.push_back(
            fmt::format("it matches the kernel module, {}, while libnvidia-opencl.so.1 leads to {}",
                        hardware.nvidia_module_version, hardware.nvidia_library_version));
    }
    context.add(std::move(finding));
}

/// Somebody has switched the driver off on purpose, so the finding is a note, unless no device is
/// left.
void check_switched_off(CheckContext& context, const Driver& driver) {
    auto candidate = driver.candidate;
    candidate.library = candidate.name;
    const bool matters = !context.has_listed_device() || context.lacks_hardware_for(driver);
    context.add({Id::device_hidden,
                 context.has_listed_device() ? Severity::note : Severity::error,
                 title_of(candidate) + " is switched off in the registry",
                 {fmt::format("{}: {}", candidate.source, candidate.reason)},
                 context.fixes.register_driver(candidate),
                 matters});
    context.account_for(driver);
}

}  // namespace

std::string_view lack_of_registration(const CheckContext& context) {
    return context.is_windows() ? "the registry does not name it" : "no manifest names it";
}

void check_registration(CheckContext& context, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    if (!context.is_macos() && candidate.library.empty() && is_for_macos(candidate)) {
        check_foreign_manifest(context, candidate);
        return;
    }
    // On Android, the vendor's libOpenCL.so may well be a loader, and nothing says that it is not.
    if (candidate.fate == Fate::is_loader && !candidate.is_registered()) return;
    switch (candidate.fate) {
        case Fate::bad_manifest:
        case Fate::missing_library:
        case Fate::is_loader: check_manifest(context, driver); break;
        case Fate::foreign_library: check_architecture(context, driver); break;
        case Fate::invalid_library:
        case Fate::nonsense:
            context.add({Id::driver_invalid,
                         candidate.is_registered() ? Severity::error : Severity::warning,
                         candidate.reason,
                         {describe_origin(candidate)},
                         restore(context, driver)});
            break;
        case Fate::switched_off: check_switched_off(context, driver); return;
        case Fate::duplicate:
        case Fate::outdated: return;
        default:
            // However a direct driver is registered, other loaders cannot use it.
            if (driver.is_direct()) return;
            if (!candidate.repairs.empty()) check_repairs(context, candidate);
            if (candidate.is_kept()) check_unregistered(context, candidate);
            return;
    }
    if (!has_working_duplicate(context, candidate)) context.account_for(driver);
}

}  // namespace anycl::doctor
