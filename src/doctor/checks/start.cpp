#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Fate;
using discovery::Fault;

const Experiment* find_experiment(const Driver& driver, Experiment::Kind kind) {
    const auto found = std::ranges::find(driver.experiments, kind, &Experiment::kind);
    return found == driver.experiments.end() ? nullptr : &*found;
}

Finding failed_start(const Case& patient, const Driver& driver) {
    const auto& candidate = driver.candidate;
    const auto fault = driver.alone.fault.value_or(Fault{});
    if (!driver.links.empty() && fault.kind != Fault::Kind::hung) {
        auto finding = link_finding(patient, driver, driver.links);
        if (driver.links.front().at_run_time)
            finding.evidence.push_back("it then " + describe(fault));
        return finding;
    }
    if (candidate.fate != Fate::load_failed)
        return death_of(patient, driver, fault, driver.alone.output);
    return {Id::driver_invalid,
            Severity::error,
            title_of(candidate) + " cannot be loaded, for a cause unknown",
            {lineage_of(candidate),
             (patient.is_windows() ? "Windows says: " : "the linker says: ") + fault.detail},
            patient.remedies.with_advice("anycl deps " + patient.remedies.quote(candidate.library),
                                         "or reinstall the driver")};
}

void check_conflict(Case& patient, const Driver& driver) {
    const auto& candidate = driver.candidate;
    const auto lost = device_names(candidate.listing);
    // A lost GPU is counted already, as hardware that no platform offers.
    patient.report.missing_devices += std::ranges::count(
        devices_of(candidate.listing), discovery::DeviceType::cpu, &discovery::DeviceListing::type);
    patient.add(
        {Id::driver_conflict,
         lost.empty() ? Severity::warning : Severity::error,
         fmt::format("{} cannot share a process with {}", title_of(candidate),
                     text::join(candidate.rivals, " and ")),
         {lineage_of(candidate), candidate.reason,
          fmt::format("anycl leaves it out{}; under other loaders every program fails",
                      lost.empty() ? "" : ", and with it " + lost)},
         patient.remedies.with_advice(patient.remedies.disable(candidate),
                                      "a program can still have it alone, with OCL_ICD_VENDORS=" +
                                          patient.remedies.quote(candidate.library))});
}

/// It matters if it brings a GPU that is missing.
bool blame_variable(Case& patient, const Driver& driver) {
    const Experiment* retry = find_experiment(driver, Experiment::Kind::opt_in);
    if (!retry) return false;
    const auto devices = devices_of(retry->listing);
    const bool brings_gpu = std::ranges::any_of(devices, [&patient](const auto& device) {
        const auto is_it = [&device](const DeviceResult& other) {
            return is_same_device(other.listing, device);
        };
        return device.type != discovery::DeviceType::cpu &&
               !text::contains(device.name, "llvmpipe") &&
               std::ranges::none_of(patient.report.devices, is_it);
    });
    // Under Mesa, a GPU that its vendor's driver already offers has another name.
    const bool is_covered = is_mesa(driver.candidate) && !patient.facts.hardware.pci.empty() &&
                            !patient.lacks_hardware_for(driver);
    const auto current = patient.facts.system.variable(retry->variable);
    Finding finding{Id::driver_needs_variable,
                    Severity::note,
                    fmt::format("{} offers no device until {} is set", title_of(driver.candidate),
                                retry->variable),
                    {fmt::format("with {}={} it offers {}", retry->variable, retry->value,
                                 device_names(retry->listing))},
                    patient.remedies.set(retry->variable, retry->value),
                    !current.empty()};
    if (!current.empty())
        finding.evidence.push_back(
            fmt::format("its value now, {}, enables nothing", patient.remedies.quote(current)));
    if (brings_gpu && !is_covered) finding.severity = Severity::error;
    patient.add(std::move(finding));
    return true;
}

/// A driver for absent hardware may well skip libraries too, and nothing is lost by that.
bool blame_library(Case& patient, const Driver& driver) {
    const auto maker = vendor_of(driver.candidate);
    const bool needs_hardware = maker != vendor::unknown || is_mesa(driver.candidate);
    const bool is_idle =
        needs_hardware && !patient.lacks_hardware_for(driver) && patient.has_listed_device();
    if (driver.links.empty() || is_idle || patient.blocked_vendors.contains(maker)) return false;
    auto finding = link_finding(patient, driver, driver.links);
    finding.evidence.emplace_back("it then offers no device");
    patient.add(std::move(finding));
    return true;
}

}  // namespace

Finding death_of(const Case& patient, const Driver& driver, const Fault& fault,
                 const std::string& output) {
    const bool hung = fault.kind == Fault::Kind::hung;
    Finding finding{
        hung ? Id::driver_hang : Id::driver_crash,
        Severity::error,
        fmt::format("{} {}", title_of(driver.candidate), describe(fault)),
        {lineage_of(driver.candidate), fmt::format("stage: {}", name_of(fault.stage))},
        patient.remedies.with_advice(patient.remedies.disable(driver.candidate),
                                     hung ? "or, if it is merely slow, raise ANYCL_PROBE_TIMEOUT"
                                          : "until an update of the driver cures it")};
    for (auto& line : last_lines("last output", output))
        finding.evidence.push_back(std::move(line));
    return finding;
}

bool blame_folder(Case& patient, const Driver& driver) {
    const Experiment* retry = find_experiment(driver, Experiment::Kind::fresh_folder);
    if (!retry) return false;
    const auto& variable = retry->variable;
    const auto value = patient.facts.system.variable(variable);
    patient.add({Id::cache_unusable,
                 Severity::error,
                 fmt::format("{} needs a folder to write in, and {}", title_of(driver.candidate),
                             retry->value),
                 {value.empty() ? variable + " is not set" : fmt::format("{}={}", variable, value),
                  fmt::format("with {} set to a fresh folder, it works", variable)},
                 patient.remedies.with_advice(patient.remedies.set_to_fresh_folder(variable),
                                              "or repair the folder's owner and mode")});
    return true;
}

void check_start(Case& patient, const Driver& driver) {
    const auto& candidate = driver.candidate;
    bool explained = true;
    if (candidate.fate == Fate::load_failed || candidate.fate == Fate::crashed ||
        candidate.fate == Fate::hung) {
        if (!blame_folder(patient, driver)) {
            auto finding = failed_start(patient, driver);
            // Nobody asked for an unregistered driver, and without its hardware nobody misses it.
            const bool is_missed = candidate.is_registered() ||
                                   patient.lacks_hardware_for(driver) ||
                                   !patient.has_listed_device();
            if (!is_missed) finding.severity = Severity::warning;
            patient.add(std::move(finding));
        }
    } else if (candidate.fate == Fate::conflict) {
        check_conflict(patient, driver);
    } else if (driver.alone.probed && !driver.alone.fault &&
               devices_of(candidate.listing).empty() && !patient.is_accounted_for(driver)) {
        explained = blame_folder(patient, driver) || blame_variable(patient, driver) ||
                    blame_library(patient, driver);
    } else {
        explained = false;
    }
    if (explained) patient.account_for(driver);
}

}  // namespace anycl::doctor
