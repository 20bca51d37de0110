// Drivers that work alone, and not in one process.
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

/// The system's driver is not disabled for the sake of one environment, nor a GPU's only driver.
std::string leave_out(const Case& patient, const Driver& loser, bool is_for_environment) {
    const auto& remedies = patient.remedies;
    const auto advice = "a program can still have it alone, with OCL_ICD_VENDORS=" +
                        remedies.quote(loser.candidate.library);
    const auto others = useful_libraries(patient.facts.drivers, loser.candidate);
    const bool is_needed = is_for_environment || patient.is_only_driver_of_a_gpu(loser);
    return remedies.with_advice(is_needed && !others.empty() && patient.is_linux()
                                    ? patient.place.use_only(others)
                                    : remedies.disable(loser.candidate),
                                advice);
}

bool yields_to_environment(const Driver& loser, const std::vector<const Driver*>& rivals) {
    return !loser.candidate.is_of_environment() && std::ranges::any_of(rivals, [](auto* rival) {
        return rival->candidate.is_of_environment();
    });
}

/// Discovery has found this one, and left the driver out.
void check_dropped(Case& patient, const Driver& driver) {
    const Candidate& candidate = driver.candidate;
    const auto lost = devices_of(candidate.listing);
    const auto is_cpu = [](const auto& device) {
        return device.type == discovery::DeviceType::cpu;
    };
    const bool is_harmless = lost.empty() || (std::ranges::all_of(lost, is_cpu) &&
                                              std::ranges::any_of(patient.report.devices, is_cpu,
                                                                  &DeviceResult::listing));
    // A lost GPU is counted already, as hardware that no platform offers.
    if (!is_harmless) patient.report.missing_devices += std::ranges::count_if(lost, is_cpu);
    const auto rivals = drivers_named(patient.facts, candidate.rivals);
    Finding finding{
        Id::driver_conflict,
        is_harmless ? Severity::warning : Severity::error,
        fmt::format("{} cannot share a process with {}", title_of(candidate),
                    text::join(candidate.rivals, " and ")),
        {lineage_of(candidate), candidate.reason,
         fmt::format("anycl leaves it out{}; other loaders do not, and their programs meet that",
                     lost.empty() ? "" : ", and with it " + device_names(candidate.listing))},
        leave_out(patient, driver, yields_to_environment(driver, rivals))};
    blame_limit_for(finding, patient, driver, {.output = candidate.reason});
    patient.add(std::move(finding));
    patient.account_for(driver);
}

/// This one shows only once kernels are built, so no loader prevents it.
void check_late(Case& patient, const Driver& driver, const Conflict& conflict) {
    const auto& verdict = conflict.verdict;
    const auto fault = verdict.fault ? verdict.fault : verdict.exit_fault;
    const auto devices = devices_of(driver.candidate.listing);
    if (!fault || conflict.device >= devices.size()) return;

    auto parties = drivers_named(patient.facts, conflict.rivals);
    parties.push_back(&driver);
    // Of equals, the one that is loaded last gives way.
    std::ranges::sort(parties);
    std::ranges::stable_sort(parties, discovery::outranks, &Driver::candidate);
    const Driver& loser = *parties.back();
    Finding finding{Id::driver_conflict,
                    verdict.fault ? Severity::error : Severity::warning,
                    fmt::format("{} works alone, but not beside {}", title_of(driver.candidate),
                                text::join(conflict.rivals, " and ")),
                    {lineage_of(driver.candidate),
                     fmt::format("with both in the process, {} {}", devices[conflict.device].name,
                                 describe_fully(*fault))},
                    leave_out(patient, loser, yields_to_environment(loser, parties))};
    add_last_lines(finding.evidence, "build log", verdict.build_log);
    add_last_lines(finding.evidence, "last output", verdict.output);
    blame_limit_for(finding, patient, driver, verdict);
    patient.add(std::move(finding));
}

}  // namespace

void check_conflicts(Case& patient, const Driver& driver) {
    if (driver.candidate.fate == discovery::Fate::conflict) check_dropped(patient, driver);
    for (const Conflict& conflict : driver.conflicts) check_late(patient, driver, conflict);
}

}  // namespace anycl::doctor
