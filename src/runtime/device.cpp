#include <anycl/device.hpp>

#include "dispatch/default_device.hpp"
#include "runtime/call.hpp"
#include "runtime/no_device.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

const dispatch::Startup& started() {
    runtime::refuse_after_fork("clGetPlatformIDs");
    return dispatch::startup();
}

std::vector<Device> partition(const Device& device,
                              std::vector<cl_device_partition_property> properties) {
    properties.push_back(0);
    return runtime::wrap_all<Device>(
        ANYCL_CALL(clCreateSubDevices).list<cl_device_id>(device.raw(), properties.data()),
        Ownership::adopt);
}

}  // namespace

std::string Platform::driver() const {
    const dispatch::Platform* platform = started().find(raw());
    return platform ? platform->driver : "";
}

std::vector<Device> Platform::devices(cl_device_type type) const {
    const auto call = ANYCL_CALL(clGetDeviceIDs);
    cl_uint count = 0;
    const cl_int status = call.attempt(raw(), type, 0U, nullptr, &count);
    // NVIDIA's driver does not know this type, which came with OpenCL 1.2.
    if (status == CL_INVALID_DEVICE_TYPE && (type & CL_DEVICE_TYPE_CUSTOM) != 0) {
        const cl_device_type others = type & ~cl_device_type{CL_DEVICE_TYPE_CUSTOM};
        return others == 0 ? std::vector<Device>() : devices(others);
    }
    if (status == CL_DEVICE_NOT_FOUND) return {};
    return runtime::wrap_all<Device>(call.list<cl_device_id>(raw(), type), Ownership::retain);
}

bool Device::has_version(int major, int minor) const {
    return api::Version::parse(info<CL_DEVICE_VERSION>()).value_or(api::Version{}) >=
           api::Version{major, minor};
}

bool Device::has_extension(std::string_view extension) const {
    return text::has_word(info<CL_DEVICE_EXTENSIONS>(), extension);
}

std::vector<Device> Device::partition_equally(cl_uint compute_units) const {
    return partition(*this, {CL_DEVICE_PARTITION_EQUALLY,
                             static_cast<cl_device_partition_property>(compute_units)});
}

std::vector<Device> Device::partition_by_counts(const std::vector<cl_uint>& compute_units) const {
    std::vector<cl_device_partition_property> properties(compute_units.begin(),
                                                         compute_units.end());
    properties.insert(properties.begin(), CL_DEVICE_PARTITION_BY_COUNTS);
    properties.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
    return partition(*this, std::move(properties));
}

std::vector<Device> Device::partition_by_affinity(cl_device_affinity_domain domain) const {
    return partition(*this, {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                             static_cast<cl_device_partition_property>(domain)});
}

std::vector<Platform> platforms() {
    std::vector<Platform> all;
    for (const dispatch::Platform& platform : started().platforms) {
        all.emplace_back(platform.id, Ownership::retain);
    }
    return all;
}

std::vector<Device> devices(cl_device_type type) {
    std::vector<Device> all;
    for (const dispatch::Platform& platform : started().platforms) {
        // A driver without devices may answer with any error, which must not hide the others'.
        if (platform.devices.empty()) continue;
        const auto more = Platform(platform.id, Ownership::retain).devices(type);
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

Device default_device() {
    const dispatch::Startup& startup = started();
    if (const cl_device_id device = dispatch::default_device()) return {device, Ownership::retain};
    const std::string why = runtime::explain_no_device(startup);
    if (startup.platforms.empty()) throw Error("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, why);
    throw Error("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, why);
}

}  // namespace anycl
