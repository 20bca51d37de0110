#include "dispatch/driver_listing.hpp"

#include <algorithm>
#include <optional>

#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

using discovery::DeviceType;

constexpr std::size_t longest_text = 1 << 20;

template <typename Function, typename Handle>
std::string text_of(Function get_info, Handle handle, cl_uint query) {
    std::size_t size = 0;
    if (!get_info || get_info(handle, query, 0, nullptr, &size) != CL_SUCCESS) return {};
    if (size == 0 || size > longest_text) return {};
    std::string value(size, '\0');
    if (get_info(handle, query, size, value.data(), nullptr) != CL_SUCCESS) return {};
    return std::string(text::trim(value.substr(0, value.find('\0'))));
}

template <typename Value>
std::optional<Value> value_of(const api::Table& driver, cl_device_id device, cl_device_info query) {
    Value value{};
    const auto get_info = driver.clGetDeviceInfo;
    if (get_info && get_info(device, query, sizeof value, &value, nullptr) == CL_SUCCESS)
        return value;
    return std::nullopt;
}

std::string hex(std::uint32_t value, int digits) {
    std::string result;
    while (digits-- > 0) result += "0123456789abcdef"[(value >> (4 * digits)) & 15];
    return result;
}

std::string pci_address(cl_uint domain, cl_uint bus, cl_uint device, cl_uint function) {
    // That address is the host bridge's, so it only means that the driver does not know.
    if ((domain | bus | device | function) == 0) return {};
    return text::concat(hex(domain, domain > 0xFFFF ? 5 : 4), ':', hex(bus, 2), ':', hex(device, 2),
                        '.', hex(function, 1));
}

/// Makes only the queries of listed extensions, since some drivers abort on an unknown query.
std::string find_pci_address(const api::Table& driver, cl_device_id device,
                             std::string_view extensions) {
    if (text::has_word(extensions, "cl_khr_pci_bus_info")) {
        const auto at =
            value_of<cl_device_pci_bus_info_khr>(driver, device, CL_DEVICE_PCI_BUS_INFO_KHR);
        if (at) return pci_address(at->pci_domain, at->pci_bus, at->pci_device, at->pci_function);
    }
    if (text::has_word(extensions, "cl_amd_device_attribute_query")) {
        // cl_device_topology_amd: a type, padding, then bus, device and function in the last bytes.
        constexpr cl_device_info topology = 0x4037;
        const auto at = value_of<std::array<cl_uchar, 24>>(driver, device, topology);
        if (at) return pci_address(0, (*at)[21], (*at)[22], (*at)[23]);
    }
    return {};
}

std::string find_uuid(const api::Table& driver, cl_device_id device, std::string_view extensions) {
    using Bytes = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
    if (!text::has_word(extensions, "cl_khr_device_uuid")) return {};
    const auto bytes = value_of<Bytes>(driver, device, CL_DEVICE_UUID_KHR).value_or(Bytes{});
    if (bytes == Bytes{}) return {};
    std::string uuid;
    for (const auto byte : bytes) uuid += hex(byte, 2);
    return uuid;
}

DeviceType type_of(cl_device_type bits) {
    // Oclgrind, a simulator, claims to be all three.
    if (bits & CL_DEVICE_TYPE_CPU) return DeviceType::cpu;
    if (bits & CL_DEVICE_TYPE_GPU) return DeviceType::gpu;
    return bits & CL_DEVICE_TYPE_ACCELERATOR ? DeviceType::accelerator : DeviceType::custom;
}

}  // namespace

std::string platform_text(const api::Table& driver, cl_platform_id platform,
                          cl_platform_info query) {
    return text_of(driver.clGetPlatformInfo, platform, query);
}

std::string device_text(const api::Table& driver, cl_device_id device, cl_device_info query) {
    return text_of(driver.clGetDeviceInfo, device, query);
}

discovery::DeviceListing describe_device(const api::Table& driver, cl_device_id device) {
    const auto extensions = device_text(driver, device, CL_DEVICE_EXTENSIONS);
    const auto unified = value_of<cl_bool>(driver, device, CL_DEVICE_HOST_UNIFIED_MEMORY);
    return {.name = device_text(driver, device, CL_DEVICE_NAME),
            .vendor = device_text(driver, device, CL_DEVICE_VENDOR),
            .vendor_id = value_of<cl_uint>(driver, device, CL_DEVICE_VENDOR_ID).value_or(0),
            .type = type_of(value_of<cl_device_type>(driver, device, CL_DEVICE_TYPE).value_or(0)),
            .shares_host_memory = unified.value_or(CL_FALSE) != CL_FALSE,
            .pci_address = find_pci_address(driver, device, extensions),
            .uuid = find_uuid(driver, device, extensions),
            .has_images = value_of<cl_bool>(driver, device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE};
}

}  // namespace anycl::dispatch
