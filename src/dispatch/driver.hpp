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
        const Route* route = nullptr;
    };

    /// `platforms[i]` holds the handles of what `listing[i]` describes.
    std::vector<Platform> platforms;
    discovery::Listing listing;
    std::vector<std::string> listing_errors;
    std::optional<discovery::Fault> fault;
    /// The route of all its objects, if it is a direct driver.
    const Route* direct_route = nullptr;
};

using StageObserver = std::function<void(discovery::Stage)>;

/// Loads the library, lists its platforms and devices, and makes their routes. An ICD can be called
/// at once, and a direct driver after serve().
Driver start_driver(const std::string& path, const StageObserver& observer = {});

/// Makes calls reach this driver. A direct driver then gets all calls, and an ICD ends that.
void serve(const Driver& driver);

/// Returns the route of a platform that can be called, or null. It never dereferences
/// `platform`.
const Route* known_platform_route(cl_platform_id platform);

/// Returns the path of the driver that any thread is starting right now, or an empty string.
std::string driver_being_started();

}  // namespace anycl::dispatch
