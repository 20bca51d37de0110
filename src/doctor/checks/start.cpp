// Reports drivers that do not load, or that load and offer no device.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Fate;
using discovery::Fault;

Finding failed_start(const CheckContext& context, const Driver& driver) {
    if (auto cause = proven_cause(context, driver)) return *cause;
    if (auto cause = likely_cause(context, driver, driver.alone)) return *cause;
    const auto& candidate = driver.candidate;
    const auto fault = driver.alone.fault.value_or(Fault{});
    if (candidate.fate != Fate::load_failed)
        return crash_or_hang_finding(context, driver, fault, driver.alone);
    Finding finding{
        Id::driver_invalid,
        Severity::error,
        title_of(candidate) + " cannot be loaded, for an unknown reason",
        {describe_origin(candidate),
         (context.is_windows() ? "Windows says: " : "the linker says: ") + fault.detail},
        context.fixes.with_advice(
            context.fixes.anycl("deps " + context.fixes.quote(candidate.library)),
            "or reinstall the driver")};
    add_observations(finding.evidence, context, driver, driver.alone);
    return finding;
}

/// Returns whether the workaround reveals a GPU that no other driver offers.
bool brings_gpu(const CheckContext& context, const Driver& driver, const Workaround& workaround) {
    // Under Mesa, a GPU that its vendor's driver already offers has another name.
    if (is_mesa(driver.candidate) && !compute_hardware(context.facts.hardware).empty() &&
        !context.lacks_hardware_for(driver))
        return false;
    return std::ranges::any_of(devices_of(workaround.listing), [&context](const auto& device) {
        return is_hardware(device) &&
               std::ranges::none_of(context.report.devices, [&device](const DeviceResult& other) {
                   return is_same_device(other.listing, device);
               });
    });
}

std::optional<Finding> blame_variable(const CheckContext& context, const Driver& driver) {
    const Workaround* workaround = driver.find(Workaround::Kind::opt_in);
    if (!workaround) return std::nullopt;
    const bool matters = brings_gpu(context, driver, *workaround);
    // A software device does not make up for a missing GPU, and ROCm lists cards on which it can
    // run nothing.
    if ((!matters && !context.gpus_without_finding.empty()) ||
        (workaround->fault && !is_mesa(driver.candidate)))
        return std::nullopt;

    auto variables = workaround->others;
    variables[workaround->variable] = workaround->value;
    Strings assignments;
    for (const auto& [name, value] : variables)
        assignments.push_back(text::concat(name, '=', value));
    const auto current = context.facts.system.variable(workaround->variable);
    Finding finding{Id::driver_needs_variable,
                    matters ? Severity::error : Severity::note,
                    fmt::format("{} offers no device until {} is set", title_of(driver.candidate),
                                workaround->variable),
                    {fmt::format("with {} it offers {}", text::join(assignments, " "),
                                 device_names(workaround->listing))},
                    context.fixes.set(variables),
                    !current.empty()};
    if (!current.empty() && current != workaround->value) {
        finding.evidence.push_back(
            fmt::format("its value now, {}, enables nothing", context.fixes.quote(current)));
    }
    if (workaround->fault) {
        finding.evidence.push_back(
            fmt::format("it then {}, so run the doctor again", describe_fully(*workaround->fault)));
    }
    if (variables.contains("OverrideGpuAddressSpace"))
        finding.evidence.emplace_back(
            "Linux 6.8 changed the size of the address space that i915 reports; a newer runtime "
            "handles that");
    return finding;
}

std::optional<Finding> why_empty(const CheckContext& context, const Driver& driver) {
    if (auto cause = proven_cause(context, driver)) return cause;
    if (auto cause = blame_variable(context, driver)) return cause;
    // If a driver's hardware is absent or unreachable, that already explains why it has no device.
    if (context.is_unneeded(driver) ||
        context.blocked_vendors.contains(vendor_of(driver.candidate)))
        return std::nullopt;
    return likely_cause(context, driver, driver.alone);
}

}  // namespace

void check_start(CheckContext& context, const Driver& driver) {
    const auto& candidate = driver.candidate;
    std::optional<Finding> finding;
    if (candidate.fate == Fate::load_failed || candidate.fate == Fate::crashed ||
        candidate.fate == Fate::hung) {
        finding = failed_start(context, driver);
        // An unregistered driver was not asked for, so its failure is only a warning unless a GPU
        // needs it.
        if (!candidate.is_registered() && !context.lacks_hardware_for(driver) &&
            context.has_listed_device())
            finding->severity = Severity::warning;
    } else if (driver.alone.has_passed() && candidate.fate != Fate::conflict &&
               devices_of(candidate.listing).empty() && !context.is_accounted_for(driver)) {
        finding = why_empty(context, driver);
    }
    if (!finding) return;
    context.add(std::move(*finding));
    context.account_for(driver);
}

}  // namespace anycl::doctor
