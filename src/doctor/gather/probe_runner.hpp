// The doctor's probes: never cached, watched stage by stage, with each failure to open noted.
#pragma once

#include <vector>

#include "discovery/prober.hpp"
#include "doctor/gather.hpp"
#include "os/linker_trace.hpp"

namespace anycl::doctor {

struct Probe {
    discovery::Trial trial;
    /// Variables to change. An empty value unsets.
    Variables changes;
    /// Further arguments for the helper.
    Strings options;
};

struct ProbeResult {
    discovery::Verdict verdict;
    os::LinkerTrace linker;
};

std::vector<ProbeResult> run_probes(const discovery::Prober& prober,
                                    const std::vector<Probe>& probes, const Progress& progress);
discovery::Verdict run_probe(const discovery::Prober& prober, const Probe& probe,
                             const Progress& progress);

/// Retries each driver that lacks or fails a device with one thing changed, and keeps what helps.
void find_workarounds(std::vector<Driver>& drivers, const discovery::Host& host,
                      const Hardware& hardware, const discovery::Prober& prober,
                      const Progress& progress);

/// Tests that between them run each device with all kept drivers loaded, as a program has them.
/// There are none if only one driver is kept.
std::vector<Probe> joint_probes(const std::vector<Driver>& drivers);
/// For when one of those has failed: finds the devices that fail only in company, and beside whom.
void find_conflicts(std::vector<Driver>& drivers, const discovery::Prober& prober,
                    const Progress& progress);

}  // namespace anycl::doctor
