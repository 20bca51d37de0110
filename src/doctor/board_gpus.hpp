// The GPUs of boards, phones and Apple's machines, which are not on the PCI bus.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "doctor/facts.hpp"

namespace anycl::doctor {

/// A family of GPUs under one kernel driver. The kernel driver decides which OpenCL driver can be
/// used.
struct BoardGpu {
    std::string_view title;
    /// The vendor id that the vendor's own OpenCL driver reports, or 0.
    std::uint32_t vendor;
    /// Names of kernel drivers, separated by spaces.
    std::string_view kernel_drivers;
    /// A substring of the GPU's `compatible` property in the device tree.
    std::string_view compatible;
    /// A glob for the vendor's own device node, for a kernel driver without a render node.
    std::string_view node;
    /// The GPU's name in RUSTICL_ENABLE, and the first Mesa release that supports it. Both are
    /// empty if Mesa does not.
    std::string_view rusticl_name;
    std::string_view least_mesa;
    /// Advice on getting a driver other than Mesa. A GPU with neither cannot run OpenCL.
    std::string_view other_driver;

    bool can_compute() const { return !rusticl_name.empty() || !other_driver.empty(); }
};

std::span<const BoardGpu> board_gpus();

/// Identifies a GPU by its kernel driver, or else by the device tree. Returns null for any other
/// device.
const BoardGpu* board_gpu(const Gpu& device);

}  // namespace anycl::doctor
