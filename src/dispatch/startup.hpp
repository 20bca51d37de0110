// Finds and starts the drivers and platforms of this process, once.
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
    /// The device's index among all devices when ANYCL_DEVICES is not set. That index selects it.
    std::size_t index = 0;
    /// The device's index among its driver's devices.
    std::size_t index_in_driver = 0;
    /// The index of the term of ANYCL_DEVICES that chose the device. A lower one is preferred.
    std::size_t term = 0;
};

struct Platform {
    cl_platform_id id = nullptr;
    /// The driver's file.
    std::string driver;
    /// The suffix of the names of the platform's extension functions.
    std::string suffix;
    /// The devices that ANYCL_DEVICES selects, in the order of its terms.
    std::vector<Device> devices;
};

struct Startup {
    discovery::Host host;
    /// Every driver that was considered, kept or dropped.
    std::vector<discovery::Candidate> candidates;
    /// The platforms that programs see, in order.
    std::vector<Platform> platforms;
    /// One sentence for each platform that programs do not see because one driver is direct.
    std::vector<std::string> set_aside;
    /// The platform that a null platform argument stands for.
    cl_platform_id default_platform = nullptr;
    /// Whether ANYCL_DEVICES is in force.
    bool selects_devices = false;
    /// If ANYCL_DEVICES selects no device, this message says so and lists the devices that exist.
    std::string selection_error;

    const Platform* find(cl_platform_id id) const;
};

/// Starts the drivers on the first call; other threads wait for that. A driver that calls back
/// while it starts sees no platform. The result is never destroyed, so late destructors may use it.
const Startup& startup();

/// Returns whether this process is a child that was forked after a driver started. A driver's
/// threads do not survive a fork, so most calls would hang.
bool is_forked_after_startup();

}  // namespace anycl::dispatch
