#include "doctor/vendors.hpp"

#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

struct Maker {
    std::uint32_t id;
    std::string_view name;
    /// Lower-case parts of its drivers' and devices' names, separated by commas.
    std::string_view marks;
};

constexpr Maker makers[] = {{vendor::nvidia, "NVIDIA", "nvidia"},
                            {vendor::amd, "AMD", "amd,rocm,radeon,advanced micro"},
                            {vendor::intel, "Intel", "intel,igdrcl"},
                            {0x10ee, "Xilinx", "xilinx"},
                            {0x1172, "Altera", "altera"}};

/// Amazon, ASPEED, Bochs and QEMU, Cirrus, Huawei, Matrox, Microsoft, Parallels, Red Hat (two),
/// S3, Silicon Motion, VirtualBox, VMware, XGI, Google.
constexpr std::uint32_t display_only_vendors[] = {0x1d0f, 0x1a03, 0x1234, 0x1013, 0x19e5, 0x102b,
                                                  0x1414, 0x1ab8, 0x1af4, 0x1b36, 0x5333, 0x126f,
                                                  0x80ee, 0x15ad, 0x18ca, 0x1ae0};
/// ATI's ES1000 and Rage XL, soldered to old server boards.
constexpr std::uint32_t display_only_amd_devices[] = {0x515e, 0x4752};

constexpr HidingVariable hiders[] = {
    {"CUDA_VISIBLE_DEVICES", vendor::nvidia}, {"ROCR_VISIBLE_DEVICES", vendor::amd},
    {"HIP_VISIBLE_DEVICES", vendor::amd},     {"GPU_DEVICE_ORDINAL", vendor::amd},
    {"ZE_AFFINITY_MASK", vendor::intel},      {"POCL_DEVICES", vendor::unknown}};

std::uint32_t vendor_named_in(const std::string& names) {
    for (const Maker& maker : makers) {
        for (const auto& mark : text::split(maker.marks, ",")) {
            if (text::contains_ignoring_case(names, mark)) return maker.id;
        }
    }
    return vendor::unknown;
}

/// Windows' rules know both systems' separators.
std::string file_name_of(const std::string& path) { return os::windows_paths.file_name(path); }

std::string names_of(const discovery::Candidate& driver) {
    auto names = text::concat(file_name_of(driver.name), ' ', file_name_of(driver.source));
    for (const auto& platform : driver.listing)
        names += text::concat(' ', platform.name, ' ', platform.vendor);
    return names;
}

}  // namespace

bool is_xeon_phi(const PciDevice& device) {
    return device.vendor == vendor::intel && device.device >> 4 == 0x225;
}

bool can_run_opencl(const PciDevice& device) {
    if (device.pci_class >> 8 == 0x03) {
        const bool is_old_ati = device.vendor == vendor::amd &&
                                std::ranges::count(display_only_amd_devices, device.device) > 0;
        return !is_old_ati && std::ranges::count(display_only_vendors, device.vendor) == 0;
    }
    // Intel's other coprocessors and accelerators do cryptography and inference.
    if (device.vendor == vendor::intel) return is_xeon_phi(device);
    return device.pci_class == 0x1200 && std::ranges::count(makers, device.vendor, &Maker::id) > 0;
}

std::string kind_of(const PciDevice& device) {
    if (is_xeon_phi(device)) return "Xeon Phi";
    const char* noun = device.pci_class >> 8 == 0x03 ? "GPU" : "accelerator";
    const auto maker = std::ranges::find(makers, device.vendor, &Maker::id);
    return maker == std::end(makers) ? noun : text::concat(maker->name, ' ', noun);
}

std::uint32_t vendor_of(const discovery::Candidate& driver) {
    if (const auto* known = discovery::identify(driver.name); known && known->vendor != 0)
        return known->vendor;
    const auto names = names_of(driver);
    return text::contains(names, "intelocl") || text::contains(names, "pocl")
               ? vendor::unknown
               : vendor_named_in(names);
}

std::uint32_t vendor_of(const discovery::DeviceListing& device) {
    if (std::ranges::count(makers, device.vendor_id, &Maker::id) > 0) return device.vendor_id;
    const auto named = vendor_named_in(device.vendor + ' ' + device.name);
    return named != vendor::unknown ? named : device.vendor_id;
}

bool is_mesa(const discovery::Candidate& driver) {
    const auto names = text::lower(names_of(driver));
    return text::contains(names, "mesa") || text::contains(names, "rusticl");
}

std::string title_of(const discovery::Candidate& driver) {
    const auto* known = discovery::identify(driver.name);
    return known ? std::string(known->title) : "the driver " + file_name_of(driver.name);
}

std::span<const HidingVariable> hiding_variables() { return hiders; }

}  // namespace anycl::doctor
