// The drivers and platforms of this process, found once.
#pragma once

#include <string>
#include <vector>

#include "api/functions.hpp"
#include "discovery/candidate.hpp"
#include "discovery/host.hpp"

namespace anycl::dispatch {

struct Device {
    cl_device_id id = nullptr;
    discovery::DeviceListing listing;
    /// Its position among all devices when ANYCL_DEVICES is not set: the index that selects it.
    std::size_t index = 0;
    /// Its position among its driver's devices.
    std::size_t index_in_driver = 0;
    /// The term of ANYCL_DEVICES that chose it. Lower is preferred.
    std::size_t term = 0;
};

struct Platform {
    cl_platform_id id = nullptr;
    /// The driver's file.
    std::string driver;
    /// The ending of its extension functions' names.
    std::string suffix;
    /// Those that ANYCL_DEVICES lets through, in its order.
    std::vector<Device> devices;
};

struct Startup {
    discovery::Host host;
    /// Every driver that was considered, with its fate.
    std::vector<discovery::Candidate> candidates;
    /// What programs see, in order.
    std::vector<Platform> platforms;
    /// What a null platform stands for.
    cl_platform_id default_platform = nullptr;
    /// Whether ANYCL_DEVICES is in force.
    bool selects_devices = false;
    /// Not empty if ANYCL_DEVICES left no device: says so, and lists those that exist.
    std::string selection_error;

    const Platform* find(cl_platform_id id) const;
};

/// Starts the drivers on the first call; other threads wait for that. A driver that calls back
/// while it starts sees no platform. The result is never destroyed, so late destructors may use it.
const Startup& startup();

/// Whether this is a child that was forked after a driver started. A driver's threads do not
/// survive a fork, so most calls would hang.
bool is_forked_after_startup();

}  // namespace anycl::dispatch
