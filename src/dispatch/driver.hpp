// Loads and starts one driver in this process.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "discovery/verdict.hpp"
#include "dispatch/route.hpp"

namespace anycl::dispatch {

/// A driver that reports more platforms or devices than this is rejected as faulty.
inline constexpr cl_uint most_platforms = 256;
inline constexpr cl_uint most_devices = 4096;

struct Driver {
    struct Platform {
        cl_platform_id id = nullptr;
        std::string suffix;
        std::vector<cl_device_id> devices;
    };

    /// `platforms[i]` holds the handles of what `listing[i]` describes.
    std::vector<Platform> platforms;
    discovery::Listing listing;
    std::vector<std::string> listing_errors;
    std::optional<discovery::Fault> fault;
};

using StageObserver = std::function<void(discovery::Stage)>;

/// Loads the library, lists its platforms and devices, and publishes their routes.
Driver start_driver(const std::string& path, const StageObserver& observer = {});

/// Returns the route of a platform that start_driver() has seen, or null. It never dereferences
/// `platform`.
const Route* known_platform_route(cl_platform_id platform);

/// Returns the path of the driver that any thread is starting right now, or an empty string.
std::string driver_being_started();

}  // namespace anycl::dispatch
