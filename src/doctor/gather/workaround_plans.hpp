// Plans the workarounds to try on a driver that fails or lacks a device.
#pragma once

#include <string>
#include <vector>

#include "doctor/gather/probe_runner.hpp"

namespace anycl::doctor {

struct Attempt {
    /// The workaround that is recorded if the probe succeeds.
    Workaround workaround;
    Probe probe;
};

/// Returns the attempts, with the likeliest of each kind first. `scratch` is a writable folder, or
/// empty.
std::vector<Attempt> plan_workarounds(const Driver& driver, const discovery::Host& host,
                                      const Hardware& hardware, const std::string& scratch);

}  // namespace anycl::doctor
