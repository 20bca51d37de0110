// Decides which platforms and devices a program sees, and in what order.
//
// Nothing in a direct driver's handle tells whose it is, so a program gets either one direct driver
// or the ICDs. It gets the side that has its default device.
#pragma once

#include <string>
#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/settings.hpp"

namespace anycl::discovery {

struct Arrangement {
    struct Device {
        /// The device's index in its platform's listing.
        std::size_t position = 0;
        /// The device's index among all devices, as they are numbered when ANYCL_DEVICES is not
        /// set.
        std::size_t index = 0;
        /// The index of the term of ANYCL_DEVICES that chose the device.
        std::size_t term = 0;
    };

    struct Platform {
        /// The index of the platform's driver among the candidates, and the platform's index in
        /// that candidate's listing.
        std::size_t candidate = 0;
        std::size_t position = 0;
        std::vector<Device> devices;
    };

    std::vector<Platform> platforms;
    /// The platforms that the program would also see, if a direct driver could share a process with
    /// another driver. ANYCL_DEVICES can choose them instead.
    std::vector<Platform> set_aside;
    /// One sentence for each platform or device that is hidden.
    std::vector<std::string> decisions;
    /// If ANYCL_DEVICES selects no device, this message says so and lists the devices that exist.
    std::string selection_error;
};

Arrangement arrange(const std::vector<Candidate>& candidates, const Settings& settings);

/// Returns the entry of `decisions` for a platform of `set_aside`, which says how to get it.
std::string why_set_aside(const Arrangement::Platform& platform, const Arrangement& arrangement,
                          const std::vector<Candidate>& candidates);

/// Returns whether a platform of `set_aside` has a GPU that no platform of the program offers.
bool takes_a_gpu_away(const Arrangement::Platform& platform, const Arrangement& arrangement,
                      const std::vector<Candidate>& candidates);

}  // namespace anycl::discovery
