// Starting one driver in this process.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "discovery/verdict.hpp"
#include "dispatch/route.hpp"

namespace anycl::dispatch {

/// A driver that claims more is taken to be talking nonsense.
inline constexpr cl_uint most_platforms = 256;
inline constexpr cl_uint most_devices = 4096;

struct Driver {
    struct Platform {
        cl_platform_id id = nullptr;
        std::string suffix;
        std::vector<cl_device_id> devices;
    };

    /// These two run in parallel.
    std::vector<Platform> platforms;
    discovery::Listing listing;
    std::vector<std::string> listing_errors;
    std::optional<discovery::Fault> fault;
};

using StageObserver = std::function<void(discovery::Stage)>;

/// Loads the library, lists its platforms and devices, and publishes their routes.
Driver start_driver(const std::string& path, const StageObserver& observer = {});

/// The route of a platform that start_driver() has seen. It never reads through `platform`.
const Route* known_platform_route(cl_platform_id platform);

/// The driver that is starting at this moment, on any thread. Empty if there is none.
std::string driver_being_started();

}  // namespace anycl::dispatch
