#include "dispatch/platform_calls.hpp"

#include <algorithm>
#include <vector>

#include "dispatch/driver.hpp"
#include "dispatch/refusal.hpp"
#include "dispatch/startup.hpp"
#include "os/self.hpp"

namespace anycl::dispatch {
namespace {

/// Returns the value of CL_CONTEXT_PLATFORM, if the list has that key.
std::optional<cl_platform_id> platform_in(const cl_context_properties* properties) {
    for (; properties && properties[0] != 0; properties += 2) {
        if (properties[0] == CL_CONTEXT_PLATFORM)
            return reinterpret_cast<cl_platform_id>(properties[1]);
    }
    return std::nullopt;
}

std::vector<cl_context_properties> with_platform(const cl_context_properties* properties,
                                                 cl_platform_id platform) {
    std::vector<cl_context_properties> list{CL_CONTEXT_PLATFORM,
                                            reinterpret_cast<cl_context_properties>(platform)};
    for (; properties && properties[0] != 0; properties += 2) {
        if (properties[0] != CL_CONTEXT_PLATFORM)
            list.insert(list.end(), properties, properties + 2);
    }
    list.push_back(0);
    return list;
}

template <typename Handle>
void copy_out(const std::vector<Handle>& handles, cl_uint capacity, Handle* array, cl_uint* count) {
    if (count) *count = static_cast<cl_uint>(handles.size());
    if (array) std::copy_n(handles.begin(), std::min<std::size_t>(capacity, handles.size()), array);
}

/// Returns the platform's record if ANYCL_DEVICES filters its devices, and else null.
const Platform* filtered(cl_platform_id platform) {
    const Startup& state = startup();
    return state.selects_devices ? state.find(platform) : nullptr;
}

/// Collects the selected devices of a type. The driver still validates and interprets the type.
cl_int selected_devices(const Platform& platform, cl_device_type type,
                        std::vector<cl_device_id>& result) {
    if (type == CL_DEVICE_TYPE_DEFAULT) {
        result.assign(1, platform.devices.front().id);
        return CL_SUCCESS;
    }
    const auto get_ids = route_of(platform.id)->calls.clGetDeviceIDs;
    cl_uint count = 0;
    if (const cl_int error = get_ids(platform.id, type, 0, nullptr, &count)) return error;
    std::vector<cl_device_id> all(std::min(count, most_devices));
    if (!all.empty())
        get_ids(platform.id, type, static_cast<cl_uint>(all.size()), all.data(), nullptr);
    for (const Device& device : platform.devices) {
        if (std::ranges::count(all, device.id) > 0) result.push_back(device.id);
    }
    return result.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

}  // namespace

const Route* platform_route(cl_platform_id& platform) {
    if (!platform) platform = startup().default_platform;
    if (!platform) return nullptr;
    const bool is_direct = direct_route_for(platform) != nullptr;
    // The devices of a platform that is set aside would reach the wrong driver.
    if (const Route* route = known_platform_route(platform))
        return route->is_direct() == is_direct ? route : nullptr;
    if (is_direct) return nullptr;
    // The handle is either junk, which programs pass as a test, or a platform of another loader.
    if (os::readable_size(platform, sizeof(void*)) < sizeof(void*)) return nullptr;
    const Route* route = route_of(platform);
    return route && route->provisional ? route : known_platform_route(platform);
}

cl_int CL_API_CALL get_platform_ids(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
    if (platforms ? capacity == 0 : !count) return CL_INVALID_VALUE;
    std::vector<cl_platform_id> ids;
    for (const Platform& platform : startup().platforms) ids.push_back(platform.id);
    copy_out(ids, capacity, platforms, count);
    return ids.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query,
                                     size_t capacity, void* value, size_t* size) {
    const Route* route = platform_route(platform);
    if (!route) return CL_INVALID_PLATFORM;
    return route->calls.clGetPlatformInfo(platform, query, capacity, value, size);
}

cl_int CL_API_CALL get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                  cl_device_id* devices, cl_uint* count) {
    const Route* route = platform_route(platform);
    if (!route) return CL_INVALID_PLATFORM;
    const Platform* record = filtered(platform);
    if (!record) return route->calls.clGetDeviceIDs(platform, type, capacity, devices, count);

    if (devices ? capacity == 0 : !count) return CL_INVALID_VALUE;
    std::vector<cl_device_id> ids;
    const cl_int error = selected_devices(*record, type, ids);
    copy_out(ids, capacity, devices, count);
    return error;
}

cl_context CL_API_CALL create_context(const cl_context_properties* properties, cl_uint count,
                                      const cl_device_id* devices, ContextCallback notify,
                                      void* user_data, cl_int* error) {
    auto platform = platform_in(properties).value_or(nullptr);
    const Route* route = platform ? platform_route(platform) : nullptr;
    if (platform && !route) return fail<cl_context>(CL_INVALID_PLATFORM, error);
    if (count == 0 || !devices) return fail<cl_context>(CL_INVALID_VALUE, error);
    // A driver would take another driver's device for its own, and misread it.
    for (cl_uint i = 0; i < count; ++i) {
        const Route* owner = route_of(devices[i]);
        if (!route) route = owner;
        if (!owner || owner->look_up != route->look_up)
            return fail<cl_context>(CL_INVALID_DEVICE, error);
    }
    return route->calls.clCreateContext(properties, count, devices, notify, user_data, error);
}

cl_context CL_API_CALL create_context_from_type(const cl_context_properties* properties,
                                                cl_device_type type, ContextCallback notify,
                                                void* user_data, cl_int* error) {
    auto platform = platform_in(properties).value_or(nullptr);
    const bool defaulted = !platform;
    const Route* route = platform_route(platform);
    if (!route) return fail<cl_context>(CL_INVALID_PLATFORM, error);

    // Some drivers refuse to guess their own platform.
    const auto completed = with_platform(properties, platform);
    if (defaulted) properties = completed.data();
    const Platform* record = filtered(platform);
    if (!record)
        return route->calls.clCreateContextFromType(properties, type, notify, user_data, error);

    std::vector<cl_device_id> ids;
    if (const cl_int code = selected_devices(*record, type, ids))
        return fail<cl_context>(code, error);
    return route->calls.clCreateContext(properties, static_cast<cl_uint>(ids.size()), ids.data(),
                                        notify, user_data, error);
}

cl_int CL_API_CALL get_gl_context_info(const cl_context_properties* properties,
                                       cl_gl_context_info query, size_t capacity, void* value,
                                       size_t* size) {
    auto platform = platform_in(properties).value_or(nullptr);
    const Route* route = platform_route(platform);
    if (!route) return CL_INVALID_PLATFORM;
    return route->calls.clGetGLContextInfoKHR(properties, query, capacity, value, size);
}

// The call is only a hint, and names no driver to forward it to.
cl_int CL_API_CALL unload_compiler() { return CL_SUCCESS; }

cl_int CL_API_CALL unload_platform_compiler(cl_platform_id platform) {
    const Route* route = platform_route(platform);
    return route ? route->calls.clUnloadPlatformCompiler(platform) : CL_INVALID_PLATFORM;
}

cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event* events) {
    if (count == 0 || !events) return CL_INVALID_VALUE;
    const Route* route = route_of(events[0]);
    return route ? route->calls.clWaitForEvents(count, events) : CL_INVALID_EVENT;
}

}  // namespace anycl::dispatch
