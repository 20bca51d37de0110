// What the doctor knows about hardware vendors and their drivers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "discovery/vendor_ids.hpp"
#include "doctor/facts.hpp"
#include "doctor/intel_gpus.hpp"

namespace anycl::doctor {

namespace vendor = discovery::vendor;

/// Returns false for a server's BMC, a virtual VGA adapter, an NPU and the like.
bool can_run_opencl(const Gpu& device);
bool is_xeon_phi(const Gpu& device);
/// Returns whether the GPU is one of AMD's up to Polaris, which ROCm has dropped and Mesa supports.
bool is_before_vega(const Gpu& device);
/// Returns null unless the GPU is a known model of Intel's.
const IntelGeneration* intel_generation(const Gpu& device);
/// Returns whether Intel's compute runtime has never supported the GPU, as with those before
/// Broadwell.
bool is_before_intels_runtime(const Gpu& device);
/// ROCm can use only the GPUs in the topology of KFD, AMD's kernel driver for compute.
bool is_left_out_of_kfd(const Gpu& device, const Hardware& hardware);

/// Returns a name such as "NVIDIA GPU" or "Xeon Phi".
std::string kind_of(const Gpu& device);

/// Returns the vendor whose GPUs a driver is for, judging by its names, or `unknown` for PoCL, Mesa
/// and CPU drivers.
std::uint32_t vendor_of(const discovery::Candidate& driver);
std::uint32_t vendor_of(const discovery::DeviceListing& device);

bool is_mesa(const discovery::Candidate& driver);
/// Returns whether the driver is Apple's framework, whatever names it.
bool is_apples(const discovery::Candidate& driver);
/// Returns whether the driver lies in one of Android's vendor folders, where none has a manifest.
bool is_androids(const discovery::Candidate& driver);

/// Returns whether the driver is known to have no device without a GPU or accelerator.
bool needs_hardware(const discovery::Candidate& driver);

/// These two classify the libraries that drivers dlopen(). A library may be neither known to be
/// optional nor known to be essential.
bool is_optional_library(const std::string& name);
bool is_essential_library(const std::string& name);
/// Returns whether the driver's vendor releases a library of that name together with the driver.
bool is_released_with(const discovery::Candidate& driver, const std::string& name);

/// Returns a name such as "the NVIDIA driver", "PoCL" or "the driver libfoo.so".
std::string title_of(const discovery::Candidate& driver);

struct HidingVariable {
    std::string_view variable;
    std::uint32_t vendor;
};

/// Returns the variables with which drivers let users hide devices.
std::span<const HidingVariable> hiding_variables();

}  // namespace anycl::doctor
