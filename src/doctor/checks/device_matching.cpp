// Lists the machine's compute hardware, and matches it with the OpenCL devices.
#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::DeviceListing;

/// Sandboxes and WSL hide the PCI bus, but leave other signs of an NVIDIA GPU. NVIDIA's library
/// creates /dev/nvidiactl even without a card, so that node counts only if a kernel driver is
/// behind it.
bool has_signs_of_nvidia(const Hardware& hardware) {
    const DeviceNode* control = hardware.find_node("/dev/nvidiactl");
    const bool has_other_node = std::ranges::any_of(hardware.nodes, [](const DeviceNode& node) {
        return node.path.starts_with("/dev/nvidia") && node.path != "/dev/nvidiactl" &&
               !node.is_stale();
    });
    const bool is_answered = control && !control->is_stale() &&
                             ((control->refusal.empty() && !control->is_new) || has_other_node ||
                              has_module(hardware, "nvidia"));
    return is_answered || std::ranges::count(hardware.wsl_libraries, "libcuda.so.1") > 0 ||
           hardware.bbswitch.ends_with("OFF");
}

/// In a container that lacks /dev/dxg, WSL's virtual GPU still appears on the PCI bus.
bool has_gpu_behind_wsl(const Hardware& hardware) {
    return hardware.find_node("/dev/dxg") ||
           std::ranges::count(hardware.pci, "dxgkrnl", &Gpu::driver) > 0;
}

/// Turns "0003:01:00.0" into "01:00.0".
std::string_view without_domain(std::string_view address) {
    return address.substr(address.find(':') + 1);
}

}  // namespace

std::vector<Gpu> compute_hardware(const Hardware& hardware) {
    auto gpus = hardware.pci;
    gpus.insert(gpus.end(), hardware.other_gpus.begin(), hardware.other_gpus.end());
    std::erase_if(gpus, std::not_fn(can_run_opencl));
    // A Jetson has NVIDIA's nodes too.
    const bool knows_nvidia = std::ranges::any_of(gpus, [](const Gpu& gpu) {
        return gpu.vendor == vendor::nvidia || kind_of(gpu).starts_with("Jetson");
    });
    if (!knows_nvidia && has_signs_of_nvidia(hardware))
        gpus.push_back({.vendor = vendor::nvidia, .pci_class = 0x0302, .driver = "nvidia"});
    if (gpus.empty() && has_gpu_behind_wsl(hardware))
        gpus.push_back({.pci_class = 0x0302, .driver = "dxgkrnl"});
    return gpus;
}

bool is_hardware(const DeviceListing& device) {
    return device.type != discovery::DeviceType::cpu && !text::contains(device.name, "llvmpipe") &&
           !device.name.starts_with("Oclgrind");
}

std::vector<Gpu> gpus_not_among(std::vector<Gpu> hardware, std::vector<DeviceListing> devices) {
    std::erase_if(devices, std::not_fn(is_hardware));
    const auto pair_off = [&](auto is_match) {
        std::erase_if(devices, [&](const DeviceListing& device) {
            const auto found = std::ranges::find_if(
                hardware, [&](const auto& card) { return is_match(card, device); });
            if (found == hardware.end()) return false;
            hardware.erase(found);
            return true;
        });
    };
    const auto at_address = [](const Gpu& card, const DeviceListing& device) {
        return !card.address.empty() && card.address == device.pci_address;
    };
    // An OpenCL device whose PCI address belongs to one card must not be matched with another.
    const auto is_on_bus = [&, bus = hardware](const DeviceListing& device) {
        return std::ranges::any_of(bus, [&](const Gpu& card) { return at_address(card, device); });
    };
    pair_off(at_address);
    // ROCm reports no PCI domain.
    pair_off([](const Gpu& card, const DeviceListing& device) {
        return card.vendor == vendor::amd && !device.pci_address.empty() &&
               without_domain(card.address) == without_domain(device.pci_address);
    });
    pair_off([&](const Gpu& card, const DeviceListing& device) {
        return card.vendor == vendor_of(device) && !is_on_bus(device);
    });
    // The drivers of boards do not agree on vendor ids, and under WSL the vendor may be unknown.
    pair_off([&](const Gpu& card, const DeviceListing& device) {
        return (board_gpu(card) || card.vendor == vendor::unknown) && !is_on_bus(device) &&
               device.type == discovery::DeviceType::gpu;
    });
    return hardware;
}

}  // namespace anycl::doctor
