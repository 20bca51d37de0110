#include "doctor/vendors.hpp"

#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "discovery/sources.hpp"
#include "doctor/board_gpus.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

struct KnownVendor {
    std::uint32_t id;
    std::string_view name;
    /// Lower-case substrings of the names of the vendor's drivers and devices, separated by commas.
    std::string_view marks;
};

constexpr KnownVendor known_vendors[] = {{vendor::nvidia, "NVIDIA", "nvidia"},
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

/// ROCm's OpenCL ignores HIP_VISIBLE_DEVICES.
constexpr HidingVariable hiders[] = {{"CUDA_VISIBLE_DEVICES", vendor::nvidia},
                                     {"ROCR_VISIBLE_DEVICES", vendor::amd},
                                     {"GPU_DEVICE_ORDINAL", vendor::amd},
                                     {"ZE_AFFINITY_MASK", vendor::intel},
                                     {"POCL_DEVICES", vendor::unknown}};

/// These libraries are for graphics sharing, video, profiling and tuning, or belong to other
/// drivers.
constexpr std::string_view optional_libraries =
    "libGL libEGL libX libxcb libwayland libva libvulkan libnuma libmemkind libze_ libittnotify "
    "libigdmd libigdml libmd libmetrics libtbbmalloc libtbbbind libtcm libirml libiomp "
    "libhsa-amd-aqlprofile libroctracer librocprofiler libamdocl-orca libdxcore libnvidia-ml "
    "libcudadebugger libnvidia-egl libnvidia-gl libnvcuvid libnvidia-vksc libcuda-injection "
    "libudev hwloc_ libnss_";

/// These libraries are compilers, and the low-level runtimes that drivers are built on.
constexpr std::string_view essential_libraries =
    "libamd_comgr libhsa-runtime libamdocl12cl libnvidia-nvvm libnvidia-ptxjitcompiler "
    "libnvidia-compiler libnvidia-gpucomp libigc libigdfcl libigdgmm libopencl-clang "
    "libcommon_clang libLLVM libclang libpocl-devices-pthread libpocl-devices-cpu libtbb.so";

/// The name prefixes of the libraries that are released with each vendor's driver.
constexpr std::pair<std::uint32_t, std::string_view> vendor_libraries[] = {
    {vendor::amd, "libamd_comgr libhsa-runtime libhsakmt"},
    {vendor::intel, "libigc libigdfcl libigdgmm libopencl-clang"},
    {vendor::nvidia, "libnvidia- libcuda."}};

bool has_prefix_among(std::string_view prefixes, const std::string& library) {
    const auto name = os::posix_paths.file_name(library);
    return std::ranges::any_of(text::split(prefixes, " "),
                               [&name](const auto& prefix) { return name.starts_with(prefix); });
}

std::uint32_t vendor_named_in(const std::string& names) {
    for (const KnownVendor& vendor_id : known_vendors) {
        for (const auto& mark : text::split(vendor_id.marks, ",")) {
            if (text::contains_ignoring_case(names, mark)) return vendor_id.id;
        }
    }
    return vendor::unknown;
}

/// Windows' path rules accept both systems' separators.
std::string file_name_of(const std::string& path) { return os::windows_paths.file_name(path); }

std::string names_of(const discovery::Candidate& driver) {
    auto names = text::concat(file_name_of(driver.name), ' ', file_name_of(driver.source));
    for (const auto& platform : driver.listing)
        names += text::concat(' ', platform.name, ' ', platform.vendor);
    return names;
}

}  // namespace

bool is_xeon_phi(const Gpu& device) {
    return device.vendor == vendor::intel && device.device >> 4 == 0x225;
}

bool is_before_vega(const Gpu& device) {
    const auto is_in = [&device](std::uint32_t first, std::uint32_t last) {
        return first <= device.device && device.device <= last;
    };
    const bool is_vega = is_in(0x66a0, 0x66af) || is_in(0x6860, 0x687f);
    return device.vendor == vendor::amd && !is_vega &&
           (device.driver == "radeon" || is_in(0x1304, 0x131d) || is_in(0x6600, 0x6fdf) ||
            is_in(0x7300, 0x730f) || is_in(0x9830, 0x98ff));
}

const IntelGeneration* intel_generation(const Gpu& device) {
    return device.vendor == vendor::intel ? intel_generation(device.device) : nullptr;
}

bool is_before_intels_runtime(const Gpu& device) {
    const auto* generation = intel_generation(device);
    return generation && generation->runtime < IntelGeneration::Runtime::legacy;
}

bool is_left_out_of_kfd(const Gpu& device, const Hardware& hardware) {
    return device.driver == "amdgpu" && !hardware.kfd_devices.empty() &&
           std::ranges::count(hardware.kfd_devices, device.device) == 0;
}

bool can_run_opencl(const Gpu& device) {
    if (const BoardGpu* board = board_gpu(device)) return board->can_compute();
    if (device.pci_class >> 8 == 0x03) {
        const bool is_old_ati = device.vendor == vendor::amd &&
                                std::ranges::count(display_only_amd_devices, device.device) > 0;
        return !is_old_ati && std::ranges::count(display_only_vendors, device.vendor) == 0;
    }
    // Intel's other coprocessors and accelerators do cryptography and inference.
    if (device.vendor == vendor::intel) return is_xeon_phi(device);
    return device.pci_class == 0x1200 &&
           std::ranges::count(known_vendors, device.vendor, &KnownVendor::id) > 0;
}

std::string kind_of(const Gpu& device) {
    if (is_xeon_phi(device)) return "Xeon Phi";
    if (const BoardGpu* board = board_gpu(device)) return std::string(board->title);
    const char* noun = device.pci_class >> 8 == 0x03 ? "GPU" : "accelerator";
    const auto vendor_id = std::ranges::find(known_vendors, device.vendor, &KnownVendor::id);
    return vendor_id == std::end(known_vendors) ? noun : text::concat(vendor_id->name, ' ', noun);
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
    if (std::ranges::count(known_vendors, device.vendor_id, &KnownVendor::id) > 0)
        return device.vendor_id;
    const auto named = vendor_named_in(device.vendor + ' ' + device.name);
    return named != vendor::unknown ? named : device.vendor_id;
}

bool is_mesa(const discovery::Candidate& driver) {
    const auto names = text::lower(names_of(driver));
    return text::contains(names, "mesa") || text::contains(names, "rusticl");
}

bool is_apples(const discovery::Candidate& driver) {
    return discovery::is_apple_framework(driver.library);
}

bool is_androids(const discovery::Candidate& driver) {
    return !driver.is_registered() && text::contains(driver.library, "/vendor/lib");
}

bool needs_hardware(const discovery::Candidate& driver) {
    return vendor_of(driver) != vendor::unknown || is_mesa(driver);
}

bool is_optional_library(const std::string& name) {
    return has_prefix_among(optional_libraries, name);
}

bool is_essential_library(const std::string& name) {
    return has_prefix_among(essential_libraries, name);
}

bool is_released_with(const discovery::Candidate& driver, const std::string& name) {
    return std::ranges::any_of(
        vendor_libraries, [&, vendor_id = vendor_of(driver)](const auto& row) {
            return row.first == vendor_id && has_prefix_among(row.second, name);
        });
}

std::string title_of(const discovery::Candidate& driver) {
    if (is_apples(driver)) return "Apple's OpenCL";
    const auto* known = discovery::identify(driver.name);
    return known ? std::string(known->title) : "the driver " + file_name_of(driver.name);
}

std::span<const HidingVariable> hiding_variables() { return hiders; }

}  // namespace anycl::doctor
