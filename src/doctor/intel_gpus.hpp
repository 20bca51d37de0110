// The generations of Intel's GPUs, and the software that each needs for OpenCL.
#pragma once

#include <cstdint>
#include <string_view>

namespace anycl::doctor {

struct IntelGeneration {
    enum class Runtime {
        none,
        /// Only Beignet, the forerunner of the compute runtime, supports the generation.
        beignet,
        /// The releases after 24.35 have dropped the generation.
        legacy,
        current,
    };

    /// The code name, such as "Lunar Lake".
    std::string_view name;
    Runtime runtime;
    /// The first release of the compute runtime whose packages support the generation, such as
    /// "24.31". This field and the next are empty if the version is unknown, or too old to matter.
    std::string_view first_release = {};
    /// The first Linux release that drives the generation without force_probe, such as "6.12".
    std::string_view first_kernel = {};
};

/// Returns null for a PCI device id that the doctor does not know.
const IntelGeneration* intel_generation(std::uint32_t pci_device);

}  // namespace anycl::doctor
