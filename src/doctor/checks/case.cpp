#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"

namespace anycl::doctor {
namespace {

using discovery::DeviceListing;

os::Environment environment_of(const System& system) {
    os::Environment environment;
    for (const auto& [name, value] : system.variables) environment.set(name, value);
    return environment;
}

std::vector<DeviceListing> offered_devices(const Facts& facts) {
    std::vector<DeviceListing> devices;
    for (const Driver& driver : facts.drivers) {
        if (!driver.candidate.is_kept()) continue;
        for (auto& device : devices_of(driver.candidate.listing))
            devices.push_back(std::move(device));
    }
    return devices;
}

/// The maker whose GPUs the driver can offer. Under WSL, NVIDIA's driver never offers any.
std::uint32_t maker_served_by(const Driver& driver, const System& system) {
    const auto maker = vendor_of(driver.candidate);
    return system.is_wsl && maker == vendor::nvidia ? vendor::unknown : maker;
}

DeviceResult result_of(const Driver& driver, std::size_t platform,
                       const discovery::Arrangement::Device& place) {
    const auto& listing = driver.candidate.listing;
    const std::size_t position = driver.position_of(platform, place.position);
    const auto verdict =
        position < driver.devices.size() ? driver.devices[position] : discovery::Verdict{};

    DeviceResult result{listing[platform].devices[place.position], listing[platform].name,
                        listing[platform].version, driver.candidate.library, place.index};
    result.works = verdict.has_passed();
    result.outcome = verdict.fault ? describe_fully(*verdict.fault) : "could not be tested";
    for (const Conflict& conflict : driver.conflicts) {
        if (conflict.device != position || !conflict.verdict.fault) continue;
        result.works = false;
        result.outcome = "beside other drivers, " + describe_fully(*conflict.verdict.fault);
    }
    if (!result.works) return result;

    result.outcome =
        fmt::format("built and ran a kernel in {:.2f} s", verdict.milliseconds / 1000.0);
    for (const Checkup& checkup : driver.checkups) {
        if (checkup.device != position) continue;
        result.checkup = checkup;
        result.works = checkup.failures() == 0;
        result.outcome = summary_of(checkup);
    }
    return result;
}

std::unique_ptr<Remedies> remedies_for(const Facts& facts) {
    switch (facts.system.kind) {
        case os::System::gnu_linux: return linux_remedies(facts);
        case os::System::windows: return windows_remedies(facts);
    }
    return nullptr;
}

}  // namespace

Case::Case(const Facts& known)
    : facts(known),
      paths(known.system.paths()),
      own_remedies(remedies_for(known)),
      remedies(*own_remedies),
      place(known.system),
      packages(known),
      settings(environment_of(known.system)),
      arrangement(discovery::arrange(candidates_of(known.drivers), settings)),
      unexplained(not_among(compute_hardware(known.hardware), offered_devices(known))),
      uncovered_(unexplained) {
    for (const auto& platform : arrangement.platforms) {
        for (const auto& device : platform.devices) {
            report.devices.push_back(
                result_of(facts.drivers[platform.candidate], platform.position, device));
        }
    }
    report.missing_devices = unexplained.size();
}

void Case::add(Finding finding) {
    for (Finding& earlier : report.findings) {
        if (earlier.id != finding.id || earlier.summary != finding.summary) continue;
        earlier.severity = std::min(earlier.severity, finding.severity);
        earlier.answers_a_question = earlier.answers_a_question || finding.answers_a_question;
        for (auto& line : finding.evidence) {
            if (std::ranges::count(earlier.evidence, line) == 0)
                earlier.evidence.push_back(std::move(line));
        }
        return;
    }
    report.findings.push_back(std::move(finding));
}

bool Case::has(Id id) const { return std::ranges::count(report.findings, id, &Finding::id) > 0; }

const Driver& Case::driver_of(const DeviceResult& device) const {
    return *std::ranges::find_if(facts.drivers, [&device](const Driver& driver) {
        return driver.candidate.is_kept() && driver.candidate.library == device.driver;
    });
}

bool Case::has_working_device() const {
    return std::ranges::any_of(report.devices, &DeviceResult::works);
}

bool Case::has_listed_device() const { return !offered_devices(facts).empty(); }

bool Case::lacks_hardware_for(const Driver& driver) const {
    const auto maker = vendor_of(driver.candidate);
    if (is_mesa(driver.candidate)) return !uncovered_.empty();
    return maker != vendor::unknown && std::ranges::count(uncovered_, maker, &Gpu::vendor) > 0;
}

bool Case::is_idle(const Driver& driver) const {
    return needs_hardware(driver.candidate) && !lacks_hardware_for(driver);
}

bool Case::is_only_driver_of_a_gpu(const Driver& driver) const {
    std::vector<DeviceListing> others;
    for (const DeviceResult& device : report.devices) {
        if (device.driver != driver.candidate.library) others.push_back(device.listing);
    }
    const auto left = not_among(compute_hardware(facts.hardware), others);
    const auto maker = maker_served_by(driver, facts.system);
    return not_among(left, devices_of(driver.alone.listing)).size() < left.size() ||
           (maker != vendor::unknown && std::ranges::count(left, maker, &Gpu::vendor) > 0);
}

bool Case::can_spare(const Driver& driver) const {
    const auto works_without = [&driver](const DeviceResult& device) {
        return device.works && device.driver != driver.candidate.library;
    };
    return driver.candidate.is_registered() && std::ranges::any_of(report.devices, works_without) &&
           !is_only_driver_of_a_gpu(driver);
}

void Case::account_for(const Driver& driver) {
    accounted_drivers_.insert(&driver);
    const auto maker = maker_served_by(driver, facts.system);
    const bool is_broken_mesa = is_mesa(driver.candidate) && driver.alone.fault;
    std::erase_if(unexplained, [&](const Gpu& device) {
        const BoardGpu* board = board_gpu(device);
        return (maker != vendor::unknown && device.vendor == maker) ||
               (is_broken_mesa && board && !board->rusticl_name.empty());
    });
    unexplained = not_among(unexplained, devices_of(driver.alone.listing));
    for (const auto& experiment : driver.experiments)
        unexplained = not_among(unexplained, devices_of(experiment.listing));
}

}  // namespace anycl::doctor
