// The changes that might help a driver that fails or lacks a device.
#pragma once

#include <string>
#include <vector>

#include "doctor/gather/probe_runner.hpp"

namespace anycl::doctor {

struct Attempt {
    /// What is recorded if the test goes well.
    Workaround workaround;
    Probe probe;
};

/// The likeliest come first among those of one kind. `scratch` is a folder to write in, or empty.
std::vector<Attempt> plan_workarounds(const Driver& driver, const os::Environment& environment,
                                      const Hardware& hardware, const std::string& scratch);

}  // namespace anycl::doctor
