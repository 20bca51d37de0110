#include "discovery/known_drivers.hpp"

#include <algorithm>

#include "discovery/sources.hpp"
#include "discovery/vendor_ids.hpp"
#include "os/files.hpp"
#include "os/library_file.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using enum KnownDriver::Adoption;

constexpr std::string_view intel_folders = "usr/LIB/intel-opencl usr/local/LIB/intel-opencl";

constexpr KnownDriver for_board(std::string_view title, std::string_view library,
                                std::string_view manifest, std::uint32_t vendor,
                                std::string_view node) {
    return {title,  library, manifest, if_it_adds_a_device, "usr/LIB usr/local/LIB",
            vendor, true,    node};
}

constexpr KnownDriver linux_drivers[] = {
    {"the NVIDIA driver", "libnvidia-opencl.so.1", "nvidia.icd", if_it_adds_a_device,
     "usr/LIB/nvidia* usr/LIB/nvidia/current usr/LIB/nvidia/* usr/local/nvidia/LIB "
     "usr/lib/wsl/lib .singularity.d/libs run/opengl-driver/lib usr/LIB/GL/nvidia-*/lib"},
    {"the AMD driver", "libamdocl64.so", "amdocl64.icd", if_it_adds_a_device,
     "opt/rocm/lib opt/rocm*/lib opt/rocm*/lib/opencl opt/rocm*/core*/lib/opencl "
     "opt/rocm*/opencl/lib opt/rocm*/opencl/lib/x86_64 opt/amdgpu-pro/LIB usr/LIB"},
    {"the legacy AMD driver", "libamdocl-orca64.so", "amdocl-orca64.icd", if_it_adds_a_device,
     "opt/amdgpu-pro/LIB"},
    {"the Intel GPU driver", "libigdrcl.so", "intel.icd", if_it_adds_a_device, intel_folders},
    {"the legacy Intel GPU driver", "libigdrcl_legacy1.so", "intel_legacy1.icd",
     if_it_adds_a_device, intel_folders},
    for_board("the Mali driver", "libmali*", "mali.icd", vendor::arm, "dev/mali*"),
    for_board("the Mali driver", "libMali*", "mali.icd", vendor::arm, "dev/mali*"),
    for_board("the Mali driver", "libGLES_mali*", "mali.icd", vendor::arm, "dev/mali*"),
    for_board("the Adreno driver", "libOpenCL_adreno*", "adreno.icd", vendor::qualcomm,
              "dev/kgsl-3d*"),
    for_board("the Vivante driver", "libVivanteOpenCL*", "vivante.icd", vendor::vivante,
              "dev/galcore"),
    for_board("the PowerVR driver", "libPVROCL*", "powervr.icd", vendor::imagination,
              "sys/module/pvrsrvkm"),
    {"PoCL", "libpocl.so.2", "pocl.icd", if_there_is_no_device, "usr/local/LIB opt/pocl*/LIB", 0,
     false},
    {"the Intel CPU driver", "libintelocl.so", "intel64.icd", never,
     "opt/intel/oneapi/compiler/latest/lib opt/intel/oneapi/compiler/*/lib "
     "opt/intel/oneapi/compiler/*/linux/lib/x64 opt/intel/oneapi/lib/intel64 "
     "opt/intel/opencl*/lib64",
     0, false},
    {"Intel's FPGA emulator", "libintelocl_emu.so", "intel-fpga_emu.icd", never, "", 0, false},
    {"Mesa's rusticl", "libRusticlOpenCL.so.1", "rusticl.icd", never, "usr/local/LIB"},
    {"Mesa's Clover", "libMesaOpenCL.so.1", "mesa.icd", never, "usr/local/LIB"},
    {"Oclgrind", "liboclgrind-rt-icd.so", "oclgrind.icd", never, "usr/lib/oclgrind usr/local/lib",
     0, false},
};

/// The names with 32 or with no number are the 32-bit builds.
constexpr KnownDriver windows_drivers[] = {
    {"the NVIDIA driver", "nvopencl64.dll", "", if_it_adds_a_device, "", vendor::nvidia},
    {"the NVIDIA driver", "nvopencl32.dll", "", if_it_adds_a_device, "", vendor::nvidia},
    {"the NVIDIA driver", "nvopencl.dll", "", if_it_adds_a_device, "", vendor::nvidia},
    {"the AMD driver", "amdocl64.dll", "", if_it_adds_a_device, "", vendor::amd},
    {"the AMD driver", "amdocl32.dll", "", if_it_adds_a_device, "", vendor::amd},
    {"the AMD driver", "amdocl.dll", "", if_it_adds_a_device, "", vendor::amd},
    {"the Intel GPU driver", "igdrcl64.dll", "", if_it_adds_a_device, "", vendor::intel},
    {"the Intel GPU driver", "igdrcl32.dll", "", if_it_adds_a_device, "", vendor::intel},
    {"the Intel GPU driver", "IntelOpenCL64.dll", "", if_it_adds_a_device, "", vendor::intel},
    {"the Intel GPU driver", "IntelOpenCL32.dll", "", if_it_adds_a_device, "", vendor::intel},
    {"the Intel CPU driver", "intelocl64.dll", "", never, "", 0, false},
    {"the Intel CPU driver", "intelocl32.dll", "", never, "", 0, false},
    {"Microsoft's OpenCL on Direct3D 12", "OpenCLOn12.dll", "", never},
    {"PoCL", "pocl.dll", "", never, "", 0, false},
};

constexpr KnownDriver macos_drivers[] = {
    {"Apple's OpenCL", "OpenCL", "", never},
    {"the wrapper of Apple's OpenCL", "libocl_icd_wrapper_apple.dylib", "apple.icd", never},
    {"PoCL", "libpocl.2.dylib", "pocl.icd", if_there_is_no_device, "opt/homebrew/lib usr/local/lib",
     0, false},
};

const KnownDriver* find_stem(std::span<const KnownDriver> drivers, const std::string& stem) {
    const auto found = std::ranges::find_if(drivers, [&stem](const KnownDriver& driver) {
        const auto own = library_stem(driver.library);
        return own.ends_with('*') ? stem.starts_with(own.substr(0, own.size() - 1)) : stem == own;
    });
    return found == drivers.end() ? nullptr : &*found;
}

std::vector<std::string> vendor_folders(const KnownDriver& driver, const Host& host) {
    std::vector<std::string> folders;
    for (const auto& pattern : text::split(driver.folders, " ")) {
        for (const auto& lib : library_folder_names()) {
            const auto found =
                os::find_matches(host.root + '/', text::replace_all(pattern, "LIB", lib));
            folders.insert(folders.end(), found.begin(), found.end());
            if (!text::contains(pattern, "LIB")) break;
        }
    }
    return folders;
}

/// Finds an embedded board's driver. It comes with libraries of similar names that are not drivers,
/// so each file must mention the entry point.
std::vector<std::string> find_for_board(const KnownDriver& driver, const Host& host) {
    if (os::find_matches(host.root + '/', driver.node).empty()) return {};
    auto folders = host.library_search.program_folders;
    for (auto& folder : vendor_folders(driver, host)) folders.push_back(std::move(folder));
    std::vector<std::string> paths;
    for (const auto& folder : folders) {
        for (const char* below : {"", "*/"}) {
            for (auto& path : os::find_matches(folder, text::concat(below, driver.library))) {
                if (os::mentions_symbol(path, "clGetExtensionFunctionAddress"))
                    paths.push_back(std::move(path));
            }
        }
    }
    return paths;
}

}  // namespace

std::span<const KnownDriver> known_drivers(const Host& host) {
    switch (host.system) {
        case os::System::gnu_linux: return linux_drivers;
        case os::System::windows: return windows_drivers;
        case os::System::macos: return macos_drivers;
    }
    return {};
}

std::string library_stem(std::string_view library) {
    const auto name = library.substr(library.find_last_of("/\\") + 1);
    const auto lower = text::lower(name);
    if (lower.ends_with(".dll")) return lower.substr(0, lower.size() - 4);
    return std::string(name.substr(0, name.find(name.ends_with(".dylib") ? "." : ".so")));
}

const KnownDriver* identify(std::string_view library) {
    const auto stem = library_stem(library);
    if (library.ends_with(".dylib") || is_apple_framework(library))
        return find_stem(macos_drivers, stem);
    const KnownDriver* found = find_stem(linux_drivers, stem);
    return found ? found : find_stem(windows_drivers, stem);
}

std::vector<std::string> library_folder_names() {
    if (os::multiarch_name().empty()) return {"lib64", "lib"};
    return {os::join("lib", os::multiarch_name()), "lib64", "lib"};
}

std::vector<std::string> find_in_vendor_folders(const KnownDriver& driver, const Host& host) {
    if (!driver.node.empty()) return find_for_board(driver, host);
    std::vector<std::string> paths;
    for (const auto& folder : vendor_folders(driver, host)) {
        if (auto path = os::join(folder, driver.library); os::exists(path))
            paths.push_back(std::move(path));
    }
    return paths;
}

std::vector<std::string> find_android_drivers(const Host& host) {
    // A vendor's libOpenCL.so often just leads to one of the others, so it comes last.
    constexpr const char* libraries[] = {"egl/libGLES_mali.so", "libOpenCL_adreno.so",
                                         "libPVROCL.so", "libOpenCL-pixel.so", "libOpenCL.so"};
    std::vector<std::string> paths;
    for (const char* vendor : {"/vendor/", "/system/vendor/"}) {
        const auto folder = text::concat(host.root, vendor, sizeof(void*) == 8 ? "lib64" : "lib");
        if (!os::is_folder(folder)) continue;
        for (const char* library : libraries) {
            if (auto path = os::join(folder, library); os::exists(path))
                paths.push_back(std::move(path));
        }
    }
    return paths;
}

bool wraps_apple_framework(std::string_view library) {
    const auto stem = library_stem(library);
    return stem == "libocl_icd_wrapper_apple" || stem == "libocl_icd_wrapper";
}

std::string find_kernel_linker(const os::Environment& environment) {
    return environment.has("PATH") ? os::find_program("ld", environment) : "";
}

}  // namespace anycl::discovery
