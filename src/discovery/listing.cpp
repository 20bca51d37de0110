#include "discovery/listing.hpp"

#include <algorithm>
#include <limits>

#include "discovery/names.hpp"

namespace anycl::discovery {

std::string_view name_of(DeviceType type) {
    return name_in({"gpu", "accelerator", "cpu", "custom"}, type);
}

std::vector<DeviceListing> devices_of(const Listing& listing) {
    std::vector<DeviceListing> devices;
    for (const auto& platform : listing) {
        devices.insert(devices.end(), platform.devices.begin(), platform.devices.end());
    }
    return devices;
}

bool is_same_device(const DeviceListing& left, const DeviceListing& right) {
    // Each vendor makes up its UUIDs in its own way, so the bus address is more reliable.
    if (!left.pci_address.empty() && !right.pci_address.empty()) {
        return left.pci_address == right.pci_address;
    }
    if (!left.uuid.empty() && !right.uuid.empty()) return left.uuid == right.uuid;
    return left.name == right.name && left.type == right.type;
}

bool is_among(const DeviceListing& device, const std::vector<DeviceListing>& devices) {
    return std::ranges::any_of(
        devices, [&device](const auto& other) { return is_same_device(device, other); });
}

int preference(const DeviceListing& device) {
    const bool discrete = device.type == DeviceType::gpu && !device.shares_host_memory;
    return discrete ? 0 : 1 + static_cast<int>(device.type);
}

int preference_of_best(const std::vector<DeviceListing>& devices) {
    int rank = std::numeric_limits<int>::max();
    for (const auto& device : devices) rank = std::min(rank, preference(device));
    return rank;
}

}  // namespace anycl::discovery
