// Which platforms and devices a program sees, and in what order.
#pragma once

#include <string>
#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/settings.hpp"

namespace anycl::discovery {

struct Arrangement {
    struct Device {
        /// Into its platform's listing.
        std::size_t position = 0;
        /// Among all devices when ANYCL_DEVICES is not set.
        std::size_t index = 0;
        /// Which term of ANYCL_DEVICES chose it.
        std::size_t term = 0;
    };

    struct Platform {
        /// Into the candidates, and into that candidate's listing.
        std::size_t candidate = 0;
        std::size_t position = 0;
        std::vector<Device> devices;
    };

    std::vector<Platform> platforms;
    /// One sentence for each platform or device that is hidden.
    std::vector<std::string> decisions;
    /// Not empty if ANYCL_DEVICES left no device: says so, and lists those that exist.
    std::string selection_error;
};

Arrangement arrange(const std::vector<Candidate>& candidates, const Settings& settings);

}  // namespace anycl::discovery
