// The data of `anycl info`, before it is rendered as text or JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/queries.hpp"
#include "dispatch/emulation/emulation.hpp"

namespace anycl::cli {

struct Property {
    const api::Query* query = nullptr;
    std::optional<detail::Value> value;
    /// The reason why there is no value.
    std::string failure;
};

using Properties = std::vector<Property>;

/// Returns the named property, or null if it is absent or has no value.
const Property* find_answered(const Properties& properties, std::string_view name);
/// Returns the value of a string property, or "" if it has none.
std::string text_of(const Properties& properties, std::string_view name);

struct DeviceReport {
    /// The index that selects the device in ANYCL_DEVICES and --device.
    std::size_t index = 0;
    Properties properties;
};

struct FunctionReport {
    const api::Function* function = nullptr;
    dispatch::emulation::Support support;
};

struct PlatformReport {
    std::string driver;
    Properties properties;
    std::vector<DeviceReport> devices;
    std::vector<FunctionReport> functions;
    bool is_direct = false;
};

struct InfoReport {
    std::vector<PlatformReport> platforms;
    /// One sentence for each platform that cannot share a process with those.
    std::vector<std::string> set_aside;
    Properties loader;
    /// The reason why there is no device, or empty if there is one.
    std::string why_no_device;
};

/// Asks every query that a platform's or a device's version and extensions allow.
InfoReport gather_info();

/// Adds the property that only a built kernel has. A compiler may crash or hang, so each device
/// builds in a child of its own, which runs print_kernel_property().
void add_kernel_property(InfoReport& report);
void print_kernel_property(std::size_t device_index);

}  // namespace anycl::cli
