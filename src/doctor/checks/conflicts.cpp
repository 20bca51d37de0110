// Reports drivers that work alone, but not together in one process.
#include "discovery/conflicts.hpp"

#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;

std::vector<const Driver*> drivers_named(const Facts& facts, const Strings& libraries) {
    std::vector<const Driver*> found;
    for (const Driver& driver : facts.drivers) {
        if (driver.candidate.is_kept() &&
            std::ranges::count(libraries, driver.candidate.library) > 0)
            found.push_back(&driver);
    }
    return found;
}

/// Returns a fix that keeps programs from loading `loser`. It never disables a GPU's only driver,
/// nor a system driver for the sake of one conda or virtual environment.
std::string leave_out(const CheckContext& context, const Driver& loser, bool is_for_environment) {
    const auto& fixes = context.fixes;
    const auto advice = "a program can still have it alone, with OCL_ICD_VENDORS=" +
                        fixes.quote(loser.candidate.library);
    const auto others = useful_libraries(context.facts.drivers, loser.candidate);
    const bool is_needed = is_for_environment || context.is_only_driver_of_a_gpu(loser);
    return fixes.with_advice(is_needed && !others.empty() && context.is_linux()
                                 ? context.deployment.use_only(others)
                                 : fixes.disable(loser.candidate),
                             advice);
}

bool yields_to_environment(const Driver& loser, const std::vector<const Driver*>& rivals) {
    return !loser.candidate.is_of_environment() && std::ranges::any_of(rivals, [](auto* rival) {
        return rival->candidate.is_of_environment();
    });
}

/// Reports a conflict at load time, for which discovery has left the driver out.
void check_dropped(CheckContext& context, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    const auto lost = devices_of(candidate.listing);
    const auto is_cpu = [](const auto& device) {
        return device.type == discovery::DeviceType::cpu;
    };
    const bool is_harmless = lost.empty() || (std::ranges::all_of(lost, is_cpu) &&
                                              std::ranges::any_of(context.report.devices, is_cpu,
                                                                  &DeviceResult::listing));
    // A lost GPU is counted already, as hardware that no platform offers.
    if (!is_harmless) context.report.missing_devices += std::ranges::count_if(lost, is_cpu);
    const auto rivals = drivers_named(context.facts, candidate.rivals);
    Finding finding{
        Id::driver_conflict,
        is_harmless ? Severity::warning : Severity::error,
        fmt::format("{} cannot share a process with {}", title_of(candidate),
                    text::join(candidate.rivals, " and ")),
        {describe_origin(candidate), candidate.reason,
         fmt::format(
             "anycl leaves it out{}; other loaders load it, and their programs hit the conflict",
             lost.empty() ? "" : ", and with it " + device_names(candidate.listing))},
        leave_out(context, driver, yields_to_environment(driver, rivals))};
    blame_limit_for(finding, context, driver, {.output = candidate.reason});
    context.add(std::move(finding));
    context.account_for(driver);
}

/// Reports a conflict that appears only when kernels are built, so that no loader prevents it.
void check_build_time_conflict(CheckContext& context, const Driver& driver,
                               const DriverConflict& conflict) {
    const auto& verdict = conflict.verdict;
    const auto fault = verdict.fault ? verdict.fault : verdict.exit_fault;
    const auto devices = devices_of(driver.candidate.listing);
    if (!fault || conflict.device >= devices.size()) return;

    auto involved = drivers_named(context.facts, conflict.rivals);
    involved.push_back(&driver);
    // Among drivers of equal rank, the one that is loaded last is left out.
    std::ranges::sort(involved);
    std::ranges::stable_sort(involved, discovery::outranks, &Driver::candidate);
    const Driver& loser = *involved.back();
    Finding finding{Id::driver_conflict,
                    verdict.fault ? Severity::error : Severity::warning,
                    fmt::format("{} works alone, but not beside {}", title_of(driver.candidate),
                                text::join(conflict.rivals, " and ")),
                    {describe_origin(driver.candidate),
                     fmt::format("with both in the process, {} {}", devices[conflict.device].name,
                                 describe_fully(*fault))},
                    leave_out(context, loser, yields_to_environment(loser, involved))};
    add_last_lines(finding.evidence, "build log", verdict.build_log);
    add_last_lines(finding.evidence, "last output", verdict.output);
    blame_limit_for(finding, context, driver, verdict);
    context.add(std::move(finding));
}

}  // namespace

void check_conflicts(CheckContext& context, const Driver& driver) {
    if (driver.candidate.fate == discovery::Fate::conflict) check_dropped(context, driver);
    for (const DriverConflict& conflict : driver.conflicts)
        check_build_time_conflict(context, driver, conflict);
}

}  // namespace anycl::doctor
