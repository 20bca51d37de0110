#include "dispatch/extension_lookup.hpp"

#include <bit>
#include <cstring>

#include "discovery/locator.hpp"
#include "dispatch/calls.hpp"
#include "dispatch/driver_table.hpp"
#include "dispatch/platform_calls.hpp"
#include "dispatch/startup.hpp"

namespace anycl::dispatch {
namespace {

cl_int CL_API_CALL get_loader_info(cl_uint query, size_t capacity, void* value, size_t* size) {
    // The queries count from 1: OpenCL version, loader version, name, vendor.
    const std::array<std::string, 4> answers{"OpenCL " + api::newest_version.text(), ANYCL_VERSION,
                                             "anycl", "The anycl authors"};
    if (query < 1 || query > answers.size()) return CL_INVALID_VALUE;
    const auto& answer = answers[query - 1];
    if (value && capacity <= answer.size()) return CL_INVALID_VALUE;
    if (value) std::memcpy(value, answer.c_str(), answer.size() + 1);
    if (size) *size = answer.size() + 1;
    return CL_SUCCESS;
}

/// Returns the loader's own function `name`, or null. Extension functions that have a slot go
/// through the loader and its layers, whichever driver has them.
void* find_own(std::string_view name) {
    if (name == discovery::loader_info_function) return reinterpret_cast<void*>(&get_loader_info);
    const api::Function* function = api::find_in_table(name);
    if (!function || function->is_core() || !is_served(*function)) return nullptr;
    return std::bit_cast<api::Slots>(calls)[api::slot_of(*function)];
}

/// Some drivers leave a Direct3D slot empty, and still hand the function out by name.
bool is_outside_table(cl_platform_id platform, std::string_view name) {
    const api::Function* function = api::find_in_table(name);
    const Route* route = function && !function->exported ? platform_route(platform) : nullptr;
    return route && !std::bit_cast<api::Slots>(route->native)[api::slot_of(*function)];
}

}  // namespace

void* CL_API_CALL find_extension_function(const char* name) {
    if (!name) return nullptr;
    if (void* own = find_own(name)) return own;
    // Clover and rusticl share a suffix, so the first platform that matches may not be the last.
    for (const Platform& platform : startup().platforms) {
        const Route& route = *route_of(platform.id);
        // A direct driver has no suffix, and needs none, as it is alone.
        const bool has_suffix =
            !platform.suffix.empty() && std::string_view(name).ends_with(platform.suffix);
        if (!route.look_up || (!has_suffix && !route.is_direct())) continue;
        if (void* function = route.look_up(name)) return function;
    }
    return nullptr;
}

void* CL_API_CALL find_platform_extension_function(cl_platform_id platform, const char* name) {
    if (!name) return nullptr;
    if (void* own = find_own(name); own && !is_outside_table(platform, name)) return own;
    // With this function, a program could take a driver's dispatch data away from every loader.
    if (std::string_view(name) == "clIcdSetPlatformDispatchDataKHR") return nullptr;
    const Route* route = platform_route(platform);
    return route ? route->calls.clGetExtensionFunctionAddressForPlatform(platform, name) : nullptr;
}

}  // namespace anycl::dispatch
