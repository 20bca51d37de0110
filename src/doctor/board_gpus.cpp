#include "doctor/board_gpus.hpp"

#include <algorithm>

#include "doctor/vendors.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::string_view on_jetson =
    "NVIDIA ships no OpenCL for Jetson: build PoCL with its CUDA backend (-DENABLE_CUDA=ON)";

/// A GPU with no kernel driver bound gets the first row that matches its device-tree name.
constexpr BoardGpu boards[] = {
    {"Raspberry Pi GPU (VideoCore IV)", 0, "vc4 vc4-drm vc4_v3d", "bcm2835-v3d", "", "", "",
     "build VC4CL, the only OpenCL driver for this GPU"},
    {"Raspberry Pi GPU (V3D)", 0, "v3d", "-v3d", "", "v3d", "24.2", ""},
    {"Mali GPU (Utgard)", vendor::arm, "lima mali-utgard", "arm,mali-4", "", "", "", ""},
    {"Mali GPU", vendor::arm, "panfrost", "arm,mali", "", "panfrost", "22.3", ""},
    {"Mali GPU", vendor::arm, "panthor", "", "", "panfrost", "24.2", ""},
    {"Mali GPU", vendor::arm, "mali mali_kbase", "", "dev/mali*", "", "",
     "install the libmali that the board's vendor ships for this GPU and kernel; Mesa supports it "
     "only under the kernel drivers panfrost and panthor"},
    {"Adreno GPU", vendor::qualcomm, "adreno msm msm_dpu msm_mdp", "qcom,adreno-6", "", "freedreno",
     "24.3", ""},
    {"Adreno GPU", vendor::qualcomm, "kgsl kgsl-3d", "qcom,kgsl-3d", "dev/kgsl-3d*", "", "",
     "install Qualcomm's Adreno OpenCL driver (libOpenCL_adreno.so) from the board's vendor"},
    {"Apple GPU", 0, "asahi", "apple,agx", "", "asahi", "25.1", ""},
    {"Jetson GPU", 0, "gk20a nvgpu", "nvidia,gv11b", "dev/nvhost-gpu", "", "", on_jetson},
    {"Jetson GPU", 0, "nvgpu", "nvidia,ga10b", "dev/nvgpu/igpu*/ctrl", "", "", on_jetson},
    {"Vivante GPU", vendor::vivante, "galcore", "", "dev/galcore", "", "",
     "install Vivante's driver (imx-gpu-viv on NXP's boards)"},
    {"Vivante GPU", vendor::vivante, "etnaviv", "", "", "", "",
     "Mesa has no OpenCL for it: boot a kernel with Vivante's galcore, and install Vivante's "
     "driver"},
    {"PowerVR GPU", vendor::imagination, "powervr", "", "", "", "",
     "boot a kernel with pvrsrvkm, and install the PowerVR driver from the board's vendor; Mesa "
     "reaches it only through Vulkan, with RUSTICL_ENABLE=zink"},
    {"PowerVR GPU", vendor::imagination, "pvrsrvkm", "", "", "", "",
     "install the PowerVR driver (libPVROCL.so) from the board's vendor"},
};

}  // namespace

std::span<const BoardGpu> board_gpus() { return boards; }

const BoardGpu* board_gpu(const Gpu& device) {
    // From the Raspberry Pi 4 on, vc4 drives only the screen.
    if (text::contains(device.compatible, "-vc5") || text::contains(device.compatible, "-vc6"))
        return nullptr;
    const auto* found = std::ranges::find_if(boards, [&device](const BoardGpu& board) {
        return !device.driver.empty() && text::has_word(board.kernel_drivers, device.driver);
    });
    if (found == std::end(boards)) {
        found = std::ranges::find_if(boards, [&device](const BoardGpu& board) {
            return !board.compatible.empty() && text::contains(device.compatible, board.compatible);
        });
    }
    return found == std::end(boards) ? nullptr : found;
}

}  // namespace anycl::doctor
