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

/// Returns the vendor whose GPUs the driver can offer. Under WSL, NVIDIA's driver never offers any.
std::uint32_t vendor_served_by(const Driver& driver, const System& system) {
    const auto vendor_id = vendor_of(driver.candidate);
    return system.is_wsl && vendor_id == vendor::nvidia ? vendor::unknown : vendor_id;
}

DeviceResult result_of(const Driver& driver, std::size_t platform,
                       const discovery::Arrangement::Device& entry) {
    const auto& listing = driver.candidate.listing;
    const std::size_t position = driver.position_of(platform, entry.position);
    const auto verdict =
        position < driver.devices.size() ? driver.devices[position] : discovery::Verdict{};

    DeviceResult result{listing[platform].devices[entry.position], listing[platform].name,
                        listing[platform].version, driver.candidate.library, entry.index};
    result.is_direct = listing[platform].is_direct;
    result.works = verdict.has_passed();
    result.outcome = verdict.fault ? describe_fully(*verdict.fault) : "could not be tested";
    for (const DriverConflict& conflict : driver.conflicts) {
        if (conflict.device != position || !conflict.verdict.fault) continue;
        result.works = false;
        result.outcome = "beside other drivers, " + describe_fully(*conflict.verdict.fault);
    }
    if (!result.works) return result;

    result.outcome =
        fmt::format("built and ran a kernel in {:.2f} s", verdict.milliseconds / 1000.0);
    for (const SelftestReport& selftest : driver.selftests) {
        if (selftest.device != position) continue;
        result.selftest = selftest;
        result.works = selftest.failures() == 0;
        result.outcome = summary_of(selftest);
    }
    return result;
}

std::unique_ptr<FixBuilder> fix_builder_for(const Facts& facts) {
    switch (facts.system.kind) {
        case os::System::gnu_linux: return linux_fix_builder(facts);
        case os::System::windows: return windows_fix_builder(facts);
        case os::System::macos: return macos_fix_builder(facts);
    }
    return nullptr;
}

}  // namespace

CheckContext::CheckContext(const Facts& known)
    : facts(known),
      paths(known.system.paths()),
      fix_builder(fix_builder_for(known)),
      fixes(*fix_builder),
      deployment(known.system),
      packages(known),
      settings(environment_of(known.system)),
      arrangement(discovery::arrange(candidates_of(known.drivers), settings)),
      gpus_without_finding(
          gpus_not_among(compute_hardware(known.hardware), offered_devices(known))),
      gpus_without_platform_(gpus_without_finding) {
    for (const bool is_set_aside : {false, true}) {
        for (const auto& platform : is_set_aside ? arrangement.set_aside : arrangement.platforms) {
            for (const auto& device : platform.devices) {
                report.devices.push_back(
                    result_of(facts.drivers[platform.candidate], platform.position, device));
                report.devices.back().is_set_aside = is_set_aside;
            }
        }
    }
    report.missing_devices = gpus_without_finding.size();
}

void CheckContext::add(Finding finding) {
    for (Finding& earlier : report.findings) {
        if (earlier.id != finding.id || earlier.summary != finding.summary) continue;
        earlier.severity = std::min(earlier.severity, finding.severity);
        earlier.is_shown_by_default = earlier.is_shown_by_default || finding.is_shown_by_default;
        for (auto& line : finding.evidence) {
            if (std::ranges::count(earlier.evidence, line) == 0)
                earlier.evidence.push_back(std::move(line));
        }
        return;
    }
    report.findings.push_back(std::move(finding));
}

bool CheckContext::has(Id id) const {
    return std::ranges::count(report.findings, id, &Finding::id) > 0;
}

const Driver& CheckContext::driver_of(const DeviceResult& device) const {
    return *std::ranges::find_if(facts.drivers, [&device](const Driver& driver) {
        return driver.candidate.is_kept() && driver.candidate.library == device.driver;
    });
}

const DeviceResult* CheckContext::working_device_of(const discovery::Candidate& driver) const {
    const auto found = std::ranges::find_if(report.devices, [&driver](const DeviceResult& device) {
        return device.works && device.driver == driver.library;
    });
    return found == report.devices.end() ? nullptr : &*found;
}

bool CheckContext::has_working_device() const {
    return std::ranges::any_of(report.devices, &DeviceResult::works);
}

bool CheckContext::has_listed_device() const { return !offered_devices(facts).empty(); }

bool CheckContext::lacks_hardware_for(const Driver& driver) const {
    const auto vendor_id = vendor_of(driver.candidate);
    if (is_mesa(driver.candidate)) return !gpus_without_platform_.empty();
    return vendor_id != vendor::unknown &&
           std::ranges::count(gpus_without_platform_, vendor_id, &Gpu::vendor) > 0;
}

bool CheckContext::is_unneeded(const Driver& driver) const {
    return needs_hardware(driver.candidate) && !lacks_hardware_for(driver);
}

bool CheckContext::is_only_driver_of_a_gpu(const Driver& driver) const {
    std::vector<DeviceListing> others;
    for (const DeviceResult& device : report.devices) {
        if (device.driver != driver.candidate.library) others.push_back(device.listing);
    }
    const auto left = gpus_not_among(compute_hardware(facts.hardware), others);
    const auto vendor_id = vendor_served_by(driver, facts.system);
    return gpus_not_among(left, devices_of(driver.alone.listing)).size() < left.size() ||
           (vendor_id != vendor::unknown && std::ranges::count(left, vendor_id, &Gpu::vendor) > 0);
}

bool CheckContext::can_spare(const Driver& driver) const {
    const auto works_without = [&driver](const DeviceResult& device) {
        return device.works && device.driver != driver.candidate.library;
    };
    return driver.candidate.is_registered() && std::ranges::any_of(report.devices, works_without) &&
           !is_only_driver_of_a_gpu(driver);
}

void CheckContext::account_for(const Driver& driver) {
    accounted_drivers_.insert(&driver);
    const auto vendor_id = vendor_served_by(driver, facts.system);
    const bool is_broken_mesa = is_mesa(driver.candidate) && driver.alone.fault;
    std::erase_if(gpus_without_finding, [&](const Gpu& device) {
        const BoardGpu* board = board_gpu(device);
        return (vendor_id != vendor::unknown && device.vendor == vendor_id) ||
               (is_broken_mesa && board && !board->rusticl_name.empty());
    });
    gpus_without_finding = gpus_not_among(gpus_without_finding, devices_of(driver.alone.listing));
    for (const auto& workaround : driver.workarounds)
        gpus_without_finding = gpus_not_among(gpus_without_finding, devices_of(workaround.listing));
}

}  // namespace anycl::doctor
