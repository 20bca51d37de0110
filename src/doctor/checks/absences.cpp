#include <algorithm>

#include "discovery/sources.hpp"
#include "discovery/windows_sources.hpp"
#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/shell_advice.hpp"

namespace anycl::doctor {
namespace {

/// It may be a display controller, an accelerator of another kind, or a GPU that no driver serves.
void check_unknown_nodes(Case& patient) {
    if (std::ranges::any_of(patient.report.devices, is_hardware, &DeviceResult::listing)) return;
    for (const Gpu& device : patient.facts.hardware.other_gpus) {
        if (can_run_opencl(device)) continue;
        patient.add({Id::gpu_uncovered,
                     Severity::note,
                     board_gpu(device) ? fmt::format("the {} cannot run OpenCL", kind_of(device))
                                       : "no OpenCL driver is known for " + device.render_node,
                     {describe(device)},
                     "",
                     board_gpu(device) != nullptr});
    }
}

std::string places_searched(const System& system) {
    auto folders = system.variable(discovery::variable::vendors);
    if (folders.empty()) folders = system.variable(discovery::variable::vendor_path);
    if (!folders.empty()) return "no manifest in " + folders;
    if (os::is_linux(system.kind))
        return fmt::format("no manifest in {}", discovery::system_vendors_folder);
    return fmt::format("no display adapter names one, nor does {}",
                       discovery::vendors_key(system.is_wow));
}

void check_no_driver(Case& patient) {
    Finding finding{Id::no_driver,
                    Severity::error,
                    "no OpenCL driver is installed",
                    {places_searched(patient.facts.system)},
                    install_pocl(patient)};
    if (!patient.facts.drivers.empty())
        finding = {Id::no_driver,
                   Severity::error,
                   "no OpenCL driver has a device that works",
                   {},
                   finding.fix};
    if (patient.has(Id::device_hidden) && patient.facts.drivers.empty())
        finding.summary = "no OpenCL driver is in the places that are searched";
    if (const auto& system = patient.facts.system;
        patient.facts.drivers.empty() && !system.other_size_drivers.empty()) {
        finding.summary += system.is_wow ? " for 32-bit programs" : " for 64-bit programs";
        for (const auto& path : system.other_size_drivers)
            finding.evidence.push_back(path + " is registered for the other word size only");
    }
    for (const auto& device : patient.unexplained)
        finding.evidence.push_back("without a driver: " + describe(device));
    if (!patient.unexplained.empty()) {
        const auto pocl = patient.remedies.install(Package::pocl);
        std::ranges::stable_partition(patient.unexplained, std::not_fn(is_before_intels_runtime));
        finding.fix = install_driver_for(patient, patient.unexplained.front());
        if (!finding.fix.starts_with(pocl)) {
            finding.fix = patient.remedies.with_advice(
                finding.fix, "or, for the CPU, PoCL: " + without_advice(pocl));
        }
    }
    patient.add(std::move(finding));
    patient.unexplained.clear();
}

void check_empty(Case& patient, const Driver& driver, bool is_last_word) {
    const auto& candidate = driver.candidate;
    const auto maker = vendor_of(candidate);
    const bool is_blocked = patient.blocked_vendors.contains(maker) && !is_last_word;
    const bool is_covered_elsewhere = !is_mesa(candidate) && patient.lacks_hardware_for(driver);
    const bool is_empty = candidate.is_kept() && devices_of(candidate.listing).empty();
    if (!is_empty || patient.is_accounted_for(driver) || is_blocked || is_covered_elsewhere) return;
    Finding finding{Id::platform_empty,
                    is_last_word ? Severity::error : Severity::note,
                    candidate.listing.empty() ? title_of(candidate) + " offers no platform"
                                              : fmt::format("the platform {} has no device",
                                                            candidate.listing.front().name),
                    {lineage_of(candidate)}};
    finding.evidence.emplace_back(needs_hardware(candidate)
                                      ? "no hardware that it supports was found"
                                      : "the cause is unknown");
    add_observations(finding.evidence, patient, driver, driver.alone);
    if (is_last_word) {
        const auto reinstall =
            needs_hardware(candidate) ? "" : patient.remedies.reinstall(candidate);
        finding.fix = reinstall.empty() ? install_pocl(patient) : reinstall;
    }
    patient.add(std::move(finding));
}

}  // namespace

void check_absences(Case& patient) {
    const auto& drivers = patient.facts.drivers;
    if (drivers.empty() && (patient.is_linux() || patient.report.ok())) check_no_driver(patient);
    for (const auto& device : patient.unexplained) check_uncovered(patient, device);
    check_unknown_nodes(patient);
    const auto needs_a_reason = [&patient] {
        return !patient.has_listed_device() && patient.report.ok();
    };
    // A software device that waits for its variable is the cause only if nothing else is.
    for (Finding& finding : patient.report.findings) {
        if (finding.id == Id::driver_needs_variable && needs_a_reason())
            finding.severity = Severity::error;
    }
    const bool is_last_word = needs_a_reason();
    for (const Driver& driver : drivers) check_empty(patient, driver, is_last_word);
    // A machine on which nothing runs is never reported as well.
    if (!patient.has_working_device() && patient.report.ok()) check_no_driver(patient);
}

}  // namespace anycl::doctor
