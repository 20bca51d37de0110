// Platforms, devices, and how to find them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <anycl/handle.hpp>

namespace anycl {

class Device;

class Platform : public Handle<cl_platform_id, detail::Subject::platform> {
public:
    using Handle::Handle;

    std::string name() const { return info<CL_PLATFORM_NAME>(); }
    /// Returns the path of the driver's library, or an empty string for a platform that only
    /// another loader knows.
    std::string driver() const;
    /// Returns the platform's devices of this type, of which there may be none.
    std::vector<Device> devices(cl_device_type type = CL_DEVICE_TYPE_ALL) const;
};

class Device : public Handle<cl_device_id, detail::Subject::device> {
public:
    using Handle::Handle;

    std::string name() const { return info<CL_DEVICE_NAME>(); }
    Platform platform() const { return {info<CL_DEVICE_PLATFORM>(), Ownership::retain}; }
    /// Returns whether the device's OpenCL version is this one or later.
    bool has_version(int major, int minor) const;
    bool has_extension(std::string_view extension) const;

    /// Returns as many sub-devices as fit, with `compute_units` each.
    std::vector<Device> partition_equally(cl_uint compute_units) const;
    /// Returns one sub-device for each count of compute units.
    std::vector<Device> partition_by_counts(const std::vector<cl_uint>& compute_units) const;
    std::vector<Device> partition_by_affinity(cl_device_affinity_domain domain) const;
};

/// Returns all platforms. If there is none, default_device() throws an Error that says why.
std::vector<Platform> platforms();

/// Returns the devices of all platforms, as far as ANYCL_DEVICES selects them.
std::vector<Device> devices(cl_device_type type = CL_DEVICE_TYPE_ALL);

/// Returns the first choice of ANYCL_DEVICES, or else the best device that works: a discrete GPU
/// before an integrated one, an accelerator and a CPU. If there is none, it throws an Error that
/// says why.
Device default_device();

}  // namespace anycl
