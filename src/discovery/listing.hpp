// A listing is a driver's platforms and devices, as plain values that can cross a pipe, be cached
// or be saved.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::discovery {

enum class DeviceType { gpu, accelerator, cpu, custom };

/// Returns a name such as "gpu".
std::string_view name_of(DeviceType type);

struct DeviceListing {
    std::string name;
    std::string vendor;
    std::uint32_t vendor_id = 0;
    DeviceType type = DeviceType::custom;
    /// This is true for a CPU or an integrated GPU.
    bool shares_host_memory = false;
    /// The PCI address as sysfs writes it, 0000:01:00.0, or empty if the driver does not report it.
    std::string pci_address;
    /// The UUID in hexadecimal, or empty if the driver does not report it.
    std::string uuid;
    /// This is false only if the driver reports that the device has no images.
    bool has_images = true;
};

struct PlatformListing {
    std::string name;
    std::string vendor;
    std::string version;
    std::vector<DeviceListing> devices;
    /// Whether its driver is a direct one: no ICD, but a library that exports OpenCL's functions.
    bool is_direct = false;
};

using Listing = std::vector<PlatformListing>;

std::vector<DeviceListing> devices_of(const Listing& listing);

/// Returns whether two drivers list the same piece of hardware.
bool is_same_device(const DeviceListing& left, const DeviceListing& right);
bool is_among(const DeviceListing& device, const std::vector<DeviceListing>& devices);

/// Returns the device's rank as a default, where lower is better: a discrete GPU, an integrated
/// one, an accelerator, a CPU, anything else.
int preference(const DeviceListing& device);
/// Returns the rank of the best device, which without one is worse than any.
int preference_of_best(const std::vector<DeviceListing>& devices);

}  // namespace anycl::discovery
