// Tries workarounds. A driver with a race, or at the edge of a limit, works now and then whatever
// is changed. So a workaround counts only if the failure returns twice without it, and goes away
// with it again.
#include <algorithm>

#include "doctor/gather/workaround_plans.hpp"
#include "os/scratch_folder.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

bool goes_better(const Driver& driver, const Probe& probe, const discovery::Verdict& verdict) {
    return verdict.has_passed() &&
           (probe.request.device ||
            devices_of(verdict.listing).size() > devices_of(driver.alone.listing).size());
}

/// Returns the index of the first hardware GPU in the listing.
std::optional<std::size_t> first_gpu(const discovery::Listing& listing) {
    const auto devices = devices_of(listing);
    const auto found = std::ranges::find_if(devices, [](const auto& device) {
        return device.type == discovery::DeviceType::gpu &&
               !text::contains(device.name, "llvmpipe");
    });
    return found == devices.end() ? std::nullopt : std::optional(found - devices.begin());
}

void confirm(Driver& driver, Attempt attempt, const discovery::Prober& prober,
             const Progress& progress) {
    auto& [workaround, probe] = attempt;
    const Probe control{probe.request};
    for (const auto& result : run_probes(prober, {control, control}, progress))
        driver.is_flaky = driver.is_flaky || goes_better(driver, control, result.verdict);
    if (driver.is_flaky || !goes_better(driver, probe, run_probe(prober, probe, progress))) return;

    // A variable may reveal a GPU that the driver no longer supports.
    if (workaround.kind == Workaround::Kind::opt_in) {
        probe.request.device = first_gpu(workaround.listing);
        if (probe.request.device) workaround.fault = run_probe(prober, probe, progress).fault;
    }
    for (LinkProblem& link : driver.links) {
        if (workaround.kind == Workaround::Kind::supplied_library &&
            link.chain.back() == workaround.value)
            link.is_proven = true;
    }
    driver.workarounds.push_back(std::move(workaround));
}

}  // namespace

void find_workarounds(std::vector<Driver>& drivers, const discovery::Host& host,
                      const Hardware& hardware, const discovery::Prober& prober,
                      const Progress& progress) {
    const os::ScratchFolder scratch;
    std::vector<std::pair<Driver*, Attempt>> attempts;
    std::vector<Probe> probes;
    for (Driver& driver : drivers) {
        for (Attempt& attempt : plan_workarounds(driver, host, hardware, scratch.path())) {
            probes.push_back(attempt.probe);
            attempts.emplace_back(&driver, std::move(attempt));
        }
    }
    const auto results = run_probes(prober, probes, progress);
    for (std::size_t i = 0; i < results.size(); ++i) {
        auto& [driver, attempt] = attempts[i];
        if (driver->is_flaky || driver->find(attempt.workaround.kind) ||
            !goes_better(*driver, attempt.probe, results[i].verdict))
            continue;
        attempt.workaround.listing = results[i].verdict.listing;
        confirm(*driver, std::move(attempt), prober, progress);
    }
}

}  // namespace anycl::doctor
