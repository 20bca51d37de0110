// Reports what is missing and no earlier check has explained: a machine without a driver, a GPU
// without a platform, and a platform without a device.
#include <algorithm>

#include "discovery/sources.hpp"
#include "discovery/windows_sources.hpp"
#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/shell_advice.hpp"

namespace anycl::doctor {
namespace {

/// Reports a render node that cannot run OpenCL: a display controller, an accelerator of another
/// kind, or a GPU that no driver supports.
void check_unknown_nodes(CheckContext& context) {
    if (std::ranges::any_of(context.report.devices, is_hardware, &DeviceResult::listing)) return;
    for (const Gpu& device : context.facts.hardware.other_gpus) {
        if (can_run_opencl(device)) continue;
        context.add({Id::gpu_uncovered,
                     Severity::note,
                     board_gpu(device) ? fmt::format("the {} cannot run OpenCL", kind_of(device))
                                       : "no OpenCL driver is known for " + device.render_node,
                     {describe(device)},
                     "",
                     board_gpu(device) != nullptr});
    }
}

std::string describe_search(const System& system) {
    auto folders = system.variable(discovery::variable::vendors);
    if (folders.empty()) folders = system.variable(discovery::variable::vendor_path);
    if (!folders.empty()) return "no manifest in " + folders;
    switch (system.kind) {
        case os::System::gnu_linux:
            return fmt::format("no manifest in {}", discovery::system_vendors_folder);
        case os::System::windows:
            return fmt::format("no display adapter names one, nor does {}",
                               discovery::vendors_key(system.is_wow));
        case os::System::macos: return "no manifest in Homebrew's or conda's etc/OpenCL/vendors";
    }
    return {};
}

std::string_view why_without_device(const discovery::Candidate& driver) {
    if (is_apples(driver)) return "that is usual in a virtual machine on Apple silicon";
    return needs_hardware(driver) ? "no hardware that it supports was found"
                                  : "the cause is unknown";
}

void check_no_driver(CheckContext& context) {
    Finding finding{Id::no_driver,
                    Severity::error,
                    "no OpenCL driver is installed",
                    {describe_search(context.facts.system)},
                    install_pocl(context)};
    if (!context.facts.drivers.empty())
        finding = {Id::no_driver,
                   Severity::error,
                   "no OpenCL driver has a device that works",
                   {},
                   finding.fix};
    if (context.has(Id::device_hidden) && context.facts.drivers.empty())
        finding.summary = "no OpenCL driver is in the places that are searched";
    if (const auto& system = context.facts.system;
        context.facts.drivers.empty() && !system.other_size_drivers.empty()) {
        finding.summary += system.is_wow ? " for 32-bit programs" : " for 64-bit programs";
        for (const auto& path : system.other_size_drivers)
            finding.evidence.push_back(path + " is registered for the other word size only");
    }
    for (const auto& device : context.gpus_without_finding)
        finding.evidence.push_back("without a driver: " + describe(device));
    if (!context.gpus_without_finding.empty()) {
        const auto pocl = context.fixes.install(Package::pocl);
        std::ranges::stable_partition(context.gpus_without_finding,
                                      std::not_fn(is_before_intels_runtime));
        finding.fix = install_driver_for(context, context.gpus_without_finding.front());
        if (!finding.fix.starts_with(pocl)) {
            finding.fix = context.fixes.with_advice(
                finding.fix, "or, for the CPU, PoCL: " + without_advice(pocl));
        }
    }
    context.add(std::move(finding));
    context.gpus_without_finding.clear();
}

void check_empty(CheckContext& context, const Driver& driver, bool is_only_cause) {
    const auto& candidate = driver.candidate;
    const auto vendor_id = vendor_of(candidate);
    const bool is_blocked = context.blocked_vendors.contains(vendor_id) && !is_only_cause;
    const bool is_covered_elsewhere = !is_mesa(candidate) && context.lacks_hardware_for(driver);
    const bool is_empty = candidate.is_kept() && devices_of(candidate.listing).empty();
    if (!is_empty || context.is_accounted_for(driver) || is_blocked || is_covered_elsewhere) return;
    Finding finding{Id::platform_empty,
                    is_only_cause ? Severity::error : Severity::note,
                    candidate.listing.empty() ? title_of(candidate) + " offers no platform"
                                              : fmt::format("the platform {} has no device",
                                                            candidate.listing.front().name),
                    {describe_origin(candidate)}};
    finding.evidence.emplace_back(why_without_device(candidate));
    add_observations(finding.evidence, context, driver, driver.alone);
    if (is_only_cause) {
        const auto reinstall = needs_hardware(candidate) ? "" : context.fixes.reinstall(candidate);
        finding.fix = reinstall.empty() ? install_pocl(context) : reinstall;
    }
    context.add(std::move(finding));
}

}  // namespace

void check_absences(CheckContext& context) {
    const auto& drivers = context.facts.drivers;
    // Under the loader's name, a driver may be installed that anycl does not know.
    const bool is_due = context.is_linux() && !context.has_unknown_driver;
    if (drivers.empty() && (is_due || context.report.ok())) check_no_driver(context);
    for (const auto& device : context.gpus_without_finding)
        check_gpu_without_platform(context, device);
    check_unknown_nodes(context);
    const auto needs_a_reason = [&context] {
        return !context.has_listed_device() && context.report.ok();
    };
    // A software device that needs an opt-in variable is an error only if nothing else explains the
    // lack of devices.
    for (Finding& finding : context.report.findings) {
        if (finding.id == Id::driver_needs_variable && needs_a_reason())
            finding.severity = Severity::error;
    }
    const bool is_only_cause = needs_a_reason();
    for (const Driver& driver : drivers) check_empty(context, driver, is_only_cause);
    // A machine on which no device works must never get a report without an error.
    if (!context.has_working_device() && context.report.ok()) check_no_driver(context);
}

}  // namespace anycl::doctor
