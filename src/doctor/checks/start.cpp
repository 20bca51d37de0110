// Drivers that do not load, or that load and offer no device.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Fate;
using discovery::Fault;

Finding failed_start(const Case& patient, const Driver& driver) {
    if (auto cause = proven_cause(patient, driver)) return *cause;
    if (auto cause = likely_cause(patient, driver, driver.alone)) return *cause;
    const auto& candidate = driver.candidate;
    const auto fault = driver.alone.fault.value_or(Fault{});
    if (candidate.fate != Fate::load_failed) return death_of(patient, driver, fault, driver.alone);
    Finding finding{
        Id::driver_invalid,
        Severity::error,
        title_of(candidate) + " cannot be loaded, for a cause unknown",
        {lineage_of(candidate),
         (patient.is_windows() ? "Windows says: " : "the linker says: ") + fault.detail},
        patient.remedies.with_advice(
            patient.remedies.anycl("deps " + patient.remedies.quote(candidate.library)),
            "or reinstall the driver")};
    add_observations(finding.evidence, patient, driver, driver.alone);
    return finding;
}

/// Whether the experiment shows a GPU that no other driver offers.
bool brings_gpu(const Case& patient, const Driver& driver, const Experiment& retry) {
    // Under Mesa, a GPU that its vendor's driver already offers has another name.
    if (is_mesa(driver.candidate) && !compute_hardware(patient.facts.hardware).empty() &&
        !patient.lacks_hardware_for(driver))
        return false;
    return std::ranges::any_of(devices_of(retry.listing), [&patient](const auto& device) {
        return is_hardware(device) &&
               std::ranges::none_of(patient.report.devices, [&device](const DeviceResult& other) {
                   return is_same_device(other.listing, device);
               });
    });
}

std::optional<Finding> blame_variable(const Case& patient, const Driver& driver) {
    const Experiment* retry = driver.find(Experiment::Kind::opt_in);
    if (!retry) return std::nullopt;
    const bool matters = brings_gpu(patient, driver, *retry);
    // Software is no answer to a missing GPU, and ROCm lists cards on which it can run nothing.
    if ((!matters && !patient.unexplained.empty()) || (retry->fault && !is_mesa(driver.candidate)))
        return std::nullopt;

    auto variables = retry->others;
    variables[retry->variable] = retry->value;
    Strings assignments;
    for (const auto& [name, value] : variables)
        assignments.push_back(text::concat(name, '=', value));
    const auto current = patient.facts.system.variable(retry->variable);
    Finding finding{Id::driver_needs_variable,
                    matters ? Severity::error : Severity::note,
                    fmt::format("{} offers no device until {} is set", title_of(driver.candidate),
                                retry->variable),
                    {fmt::format("with {} it offers {}", text::join(assignments, " "),
                                 device_names(retry->listing))},
                    patient.remedies.set(variables),
                    !current.empty()};
    if (!current.empty() && current != retry->value) {
        finding.evidence.push_back(
            fmt::format("its value now, {}, enables nothing", patient.remedies.quote(current)));
    }
    if (retry->fault) {
        finding.evidence.push_back(
            fmt::format("it then {}, so run the doctor again", describe_fully(*retry->fault)));
    }
    if (variables.contains("OverrideGpuAddressSpace"))
        finding.evidence.emplace_back(
            "Linux 6.8 has changed what the runtime reads; a newer one copes");
    return finding;
}

std::optional<Finding> why_empty(const Case& patient, const Driver& driver) {
    if (auto cause = proven_cause(patient, driver)) return cause;
    if (auto cause = blame_variable(patient, driver)) return cause;
    // Without its hardware, or without a way to it, a driver needs no other reason.
    if (patient.is_idle(driver) || patient.blocked_vendors.contains(vendor_of(driver.candidate)))
        return std::nullopt;
    return likely_cause(patient, driver, driver.alone);
}

}  // namespace

void check_start(Case& patient, const Driver& driver) {
    const auto& candidate = driver.candidate;
    std::optional<Finding> finding;
    if (candidate.fate == Fate::load_failed || candidate.fate == Fate::crashed ||
        candidate.fate == Fate::hung) {
        finding = failed_start(patient, driver);
        // Nobody asked for an unregistered driver, and without its hardware nobody misses it.
        if (!candidate.is_registered() && !patient.lacks_hardware_for(driver) &&
            patient.has_listed_device())
            finding->severity = Severity::warning;
    } else if (driver.alone.has_passed() && candidate.fate != Fate::conflict &&
               devices_of(candidate.listing).empty() && !patient.is_accounted_for(driver)) {
        finding = why_empty(patient, driver);
    }
    if (!finding) return;
    patient.add(std::move(*finding));
    patient.account_for(driver);
}

}  // namespace anycl::doctor
