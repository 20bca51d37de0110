// The packages that a fix may install, whatever each system calls them.
#pragma once

namespace anycl::doctor {

enum class Package {
    pocl,
    /// NVIDIA's OpenCL libraries. `nvidia_module` adds the kernel module.
    nvidia,
    nvidia_module,
    /// ROCm's runtime, or Mesa where the distribution has no ROCm.
    amd,
    intel,
    /// Intel's runtime for Broadwell to Ice Lake, which releases after 24.35 have dropped.
    intel_legacy,
    mesa,
    loader,
    /// The development link libOpenCL.so, without a version number.
    loader_link,
    linker,
};

}  // namespace anycl::doctor
