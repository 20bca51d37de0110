#include "doctor/packaging/names.hpp"

#include <algorithm>
#include <array>

#include "doctor/packaging/distribution.hpp"
#include "text/strings.hpp"

namespace anycl::doctor::packaging {
namespace {

/// A package's names in Debian, Ubuntu, Fedora and Arch. A name is empty where there is no package.
using ByFamily = std::array<std::string_view, 4>;

struct PackageNames {
    Package package;
    std::string_view description;
    ByFamily native;
    ByFamily for_32_bits = {};
    std::string_view conda = {};
};

constexpr PackageNames package_names[] = {
    {Package::pocl,
     "PoCL",
     {"pocl-opencl-icd", "pocl-opencl-icd", "pocl", "pocl"},
     {"pocl-opencl-icd:i386"},
     "pocl"},
    {Package::nvidia,
     "NVIDIA's OpenCL driver",
     {"nvidia-opencl-icd", "", "xorg-x11-drv-nvidia-cuda", "opencl-nvidia"},
     {"nvidia-opencl-icd:i386", "", "xorg-x11-drv-nvidia-cuda-libs.i686", "lib32-opencl-nvidia"}},
    // Debian builds the module on the machine, and does not pull in the kernel headers for that.
    {Package::nvidia_module,
     "NVIDIA's kernel module",
     {"nvidia-driver nvidia-opencl-icd linux-headers-$(dpkg --print-architecture)", "",
      "akmod-nvidia xorg-x11-drv-nvidia-cuda", "nvidia-open opencl-nvidia"}},
    {Package::amd,
     "ROCm's OpenCL runtime",
     {"rocm-opencl-icd", "rocm-opencl-icd", "rocm-opencl", "rocm-opencl-runtime"}},
    {Package::intel,
     "Intel's compute runtime",
     {"intel-opencl-icd", "intel-opencl-icd", "intel-compute-runtime", "intel-compute-runtime"},
     {},
     "intel-compute-runtime"},
    {Package::intel_legacy,
     "Intel's legacy compute runtime",
     {"intel-opencl-icd-legacy", "intel-opencl-icd-legacy"}},
    {Package::mesa,
     "Mesa's OpenCL driver",
     {"mesa-opencl-icd", "mesa-opencl-icd", "mesa-libOpenCL", "opencl-mesa"},
     {"mesa-opencl-icd:i386", "mesa-opencl-icd:i386", "mesa-libOpenCL.i686", "lib32-opencl-mesa"}},
    {Package::loader,
     "ocl-icd",
     {"ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd"},
     {"ocl-icd-libopencl1:i386", "ocl-icd-libopencl1:i386", "ocl-icd.i686", "lib32-ocl-icd"},
     "ocl-icd"},
    {Package::loader_link,
     "ocl-icd's development files",
     {"ocl-icd-opencl-dev", "ocl-icd-opencl-dev", "ocl-icd-devel", "ocl-icd"},
     {"ocl-icd-opencl-dev:i386", "ocl-icd-opencl-dev:i386", "ocl-icd-devel.i686", "lib32-ocl-icd"},
     "ocl-icd"},
    {Package::linker,
     "a linker, with GCC's and libc's development files",
     {"binutils gcc libc6-dev", "binutils gcc libc6-dev", "binutils gcc glibc-devel",
      "binutils gcc glibc"}},
};

const PackageNames& row_of(Package package) {
    return *std::ranges::find(package_names, package, &PackageNames::package);
}

std::string_view name_in(const ByFamily& names, const System& system) {
    const auto family = family_of(system);
    return family == Family::other ? "" : names.at(static_cast<std::size_t>(family));
}

bool is_missing_from(const AptRelease& release, Package package) {
    switch (package) {
        case Package::amd: return !release.has(AptRelease::rocm);
        case Package::intel: return release.intel.empty();
        case Package::intel_legacy: return !release.has(AptRelease::intel_legacy);
        default: return false;
    }
}

}  // namespace

std::string_view description_of(Package package) { return row_of(package).description; }

std::string distribution_packages(Package package, const Facts& facts) {
    const AptRelease* release = apt_release_of(facts.system);
    if (release && is_missing_from(*release, package)) return {};
    // Ubuntu has a package for each branch of NVIDIA's driver.
    if (package == Package::nvidia && family_of(facts.system) == Family::ubuntu) {
        const auto branch =
            text::parse<unsigned>(facts.hardware.nvidia_module_version.substr(0, 3));
        return branch ? text::concat("libnvidia-compute-", *branch) : "";
    }
    return std::string(name_in(row_of(package).native, facts.system));
}

std::string_view package_for_32_bits(Package package, const System& system) {
    return name_in(row_of(package).for_32_bits, system);
}

std::string_view conda_package(Package package) { return row_of(package).conda; }

}  // namespace anycl::doctor::packaging
