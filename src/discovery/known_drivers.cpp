#include "discovery/known_drivers.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using enum KnownDriver::Adoption;

constexpr std::string_view intel_folders = "usr/LIB/intel-opencl usr/local/LIB/intel-opencl";

constexpr KnownDriver drivers[] = {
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
    {"PoCL", "libpocl.so.2", "pocl.icd", if_there_is_no_device, "usr/local/LIB opt/pocl*/LIB"},
    {"the Intel CPU driver", "libintelocl.so", "intel64.icd", never,
     "opt/intel/oneapi/compiler/latest/lib opt/intel/oneapi/compiler/*/lib "
     "opt/intel/oneapi/compiler/*/linux/lib/x64 opt/intel/oneapi/lib/intel64 "
     "opt/intel/opencl*/lib64"},
    {"Mesa's rusticl", "libRusticlOpenCL.so.1", "rusticl.icd", never, "usr/local/LIB"},
    {"Mesa's Clover", "libMesaOpenCL.so.1", "mesa.icd", never, "usr/local/LIB"},
    {"Oclgrind", "liboclgrind-rt-icd.so", "oclgrind.icd", never, "usr/lib/oclgrind usr/local/lib"},
};

std::string stem_of(std::string_view library) {
    const auto name = os::file_name(library);
    return name.substr(0, name.find(".so"));
}

}  // namespace

std::span<const KnownDriver> known_drivers() { return drivers; }

const KnownDriver* identify(std::string_view library) {
    const auto found = std::ranges::find(drivers, stem_of(library), [](const KnownDriver& driver) {
        return stem_of(driver.library);
    });
    return found == std::end(drivers) ? nullptr : found;
}

std::vector<std::string> library_folder_names() {
    if (os::multiarch_name().empty()) return {"lib64", "lib"};
    return {os::join("lib", os::multiarch_name()), "lib64", "lib"};
}

std::vector<std::string> find_in_vendor_folders(const KnownDriver& driver, const Host& host) {
    std::vector<std::string> paths;
    for (const auto& folder : text::split(driver.folders, " ")) {
        for (const auto& lib : library_folder_names()) {
            const auto pattern = os::join(text::replace_all(folder, "LIB", lib), driver.library);
            const auto found = os::find_matches(host.root + '/', pattern);
            paths.insert(paths.end(), found.begin(), found.end());
            if (!text::contains(folder, "LIB")) break;
        }
    }
    return paths;
}

}  // namespace anycl::discovery
