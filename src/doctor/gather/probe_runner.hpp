// Runs the doctor's probes. Unlike the loader's, they are never cached, have a timeout for each
// stage, and record each file that a driver fails to open.
#pragma once

#include <vector>

#include "discovery/prober.hpp"
#include "doctor/gather.hpp"
#include "os/linker_trace.hpp"

namespace anycl::doctor {

struct Probe {
    discovery::ProbeRequest request;
    /// The environment variables to change. An empty value unsets a variable.
    Variables changes;
    /// Further arguments for the probe helper.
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

/// Retries each driver that has no device or a failing one, with one thing changed at a time, and
/// records what helps.
void find_workarounds(std::vector<Driver>& drivers, const discovery::Host& host,
                      const Hardware& hardware, const discovery::Prober& prober,
                      const Progress& progress);

/// Returns probes that between them test each device with all kept drivers loaded, as they are in a
/// program. There are none if only one driver is kept.
std::vector<Probe> joint_probes(const std::vector<Driver>& drivers);
/// After a joint probe has failed, finds the devices that fail only beside other drivers, and which
/// drivers those are.
void find_conflicts(std::vector<Driver>& drivers, const discovery::Prober& prober,
                    const Progress& progress);

}  // namespace anycl::doctor
