#include "dispatch/emulation/call.hpp"

#include "discovery/log.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch::emulation {

void refuse(const Route& route, std::string_view function, std::string_view reason, cl_int code) {
    discovery::log(text::concat(function, " is refused on ", route.name, ": ", reason));
    throw Failure{code};
}

bool belongs_to(const Route& route, const void* handle) {
    // Some drivers have a table, and so a route, for each type of object.
    const Route* owner = route_of(handle);
    return owner && owner->look_up == route.look_up;
}

const api::Table& calls_of(const void* handle, cl_int code_if_null) {
    const Route* route = route_of(handle);
    if (!route) throw Failure{code_if_null};
    return route->calls;
}

void* find_extension_function(const Route& route, cl_device_id device, std::string_view extension,
                              const char* name) {
    if (!text::has_word(route.extensions, extension)) return nullptr;
    require(belongs_to(route, device), CL_INVALID_DEVICE);
    const auto platform =
        info<cl_platform_id>(route.calls.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    return route.calls.clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace anycl::dispatch::emulation
