#include "doctor/packaging/apt_libraries.hpp"

#include "text/strings.hpp"

namespace anycl::doctor::packaging {

std::span<const AptLibrary> apt_libraries() {
    using enum Suite;
    static constexpr AptLibrary libraries[] = {
        // The compiler's runtime and the base system.
        {"libatomic.so.1", "libatomic1"},
        {"libbsd.so.0", "libbsd0"},
        {"libcrypto.so.1.1", "libssl1.1", focal, bullseye},
        {"libcrypto.so.3", "libssl3", jammy, bookworm},
        {"libcrypto.so.3", "libssl3t64", noble},
        {"libelf.so.1", "libelf1", focal, bookworm},
        {"libelf.so.1", "libelf1t64", noble},
        {"libexpat.so.1", "libexpat1"},
        {"libgcc_s.so.1", "libgcc-s1"},
        {"libgomp.so.1", "libgomp1"},
        {"libltdl.so.7", "libltdl7"},
        {"liblzma.so.5", "liblzma5"},
        {"libmd.so.0", "libmd0"},
        {"libnuma.so.1", "libnuma1"},
        {"libstdc++.so.6", "libstdc++6"},
        {"libudev.so.1", "libudev1"},
        {"libz.so.1", "zlib1g"},
        {"libzstd.so.1", "libzstd1"},
        // LLVM's dependencies.
        {"libedit.so.2", "libedit2"},
        {"libffi.so.7", "libffi7", focal, jammy},
        {"libffi.so.8", "libffi8", jammy},
        {"libncurses.so.5", "libncurses5", focal, bookworm},
        {"libncurses.so.6", "libncurses6"},
        {"libtinfo.so.5", "libtinfo5", focal, bookworm},
        {"libtinfo.so.6", "libtinfo6"},
        {"libxml2.so.2", "libxml2", focal, trixie},
        {"libxml2.so.16", "libxml2-16", questing},
        {"libz3.so.4", "libz3-4"},
        // Graphics, and Mesa.
        {"libdrm.so.2", "libdrm2"},
        {"libdrm_amdgpu.so.1", "libdrm-amdgpu1"},
        {"libdrm_intel.so.1", "libdrm-intel1"},
        {"libdrm_nouveau.so.2", "libdrm-nouveau2"},
        {"libdrm_radeon.so.1", "libdrm-radeon1"},
        {"libGL.so.1", "libgl1"},
        {"libLLVMSPIRVLib.so.14", "libllvmspirvlib14", bookworm, noble},
        {"libLLVMSPIRVLib.so.15", "libllvmspirvlib15", bookworm, noble},
        {"libLLVMSPIRVLib.so.19.1", "libllvmspirvlib19.1", noble, resolute},
        {"libLLVMSPIRVLib.so.21.1", "libllvmspirvlib21.1", questing},
        {"libpciaccess.so.0", "libpciaccess0"},
        {"libsensors.so.5", "libsensors5"},
        {"libX11.so.6", "libx11-6"},
        {"libxcb.so.1", "libxcb1"},
        // ROCm.
        {"libamd_comgr.so.2", "libamd-comgr2", bookworm, questing},
        {"libamd_comgr.so.3", "libamd-comgr3", resolute},
        {"libhsa-runtime64.so.1", "libhsa-runtime64-1", jammy},
        {"libhsakmt.so.1", "libhsakmt1", bullseye, questing},
        // Intel. Debian 13 has dropped Intel's graphics compiler.
        {"libigc.so.1", "libigc1", focal, oracular},
        {"libigc.so.1", "libigc1", questing},
        {"libigc.so.2", "libigc2", plucky, plucky},
        {"libigc.so.2", "libigc2", questing},
        {"libigdfcl.so.1", "libigdfcl1", focal, oracular},
        {"libigdfcl.so.1", "libigdfcl1", questing},
        {"libigdfcl.so.2", "libigdfcl2", plucky, plucky},
        {"libigdfcl.so.2", "libigdfcl2", questing},
        {"libigdgmm.so.11", "libigdgmm11", focal, bullseye},
        {"libigdgmm.so.12", "libigdgmm12", jammy},
        {"libopencl-clang.so.14", "libopencl-clang14", bookworm, noble},
        {"libopencl-clang.so.14", "libigdfcl1", forky},
        {"libopencl-clang.so.16", "libigdfcl2", forky},
        {"libtbb.so.2", "libtbb2", focal, jammy},
        {"libtbb.so.12", "libtbb12", jammy},
        {"libtbbmalloc.so.2", "libtbb2", focal, bullseye},
        {"libtbbmalloc.so.2", "libtbbmalloc2", jammy},
        // PoCL.
        {"libhwloc.so.15", "libhwloc15"},
        {"libpocl.so.2", "libpocl2", focal, bookworm},
        {"libpocl.so.2", "libpocl2t64", noble},
    };
    return libraries;
}

std::optional<std::string> apt_package_of(std::string_view soname, const AptRelease& release) {
    for (const char* stem : {"libLLVM", "libclang-cpp"}) {
        if (const auto major = major_version(soname, stem)) {
            const auto suffix = release.llvm_suffix(*major);
            return suffix.empty() ? "" : text::lower(stem) + suffix;
        }
    }
    std::optional<std::string> package;
    for (const AptLibrary& library : apt_libraries()) {
        if (library.soname != soname) continue;
        if (library.first <= release.suite && release.suite <= library.last)
            return std::string(library.package);
        package.emplace();
    }
    return package;
}

std::string guess_apt_package(std::string_view soname) {
    const auto suffix = soname.find(".so.");
    if (!soname.starts_with("lib") || suffix == std::string_view::npos) return {};
    const auto stem = soname.substr(0, suffix);
    const auto version = soname.substr(suffix + 4);
    // To apt, a name that ends in a hyphen asks for the package's removal.
    if (!text::parse<unsigned>(text::replace_all(version, ".", ""))) return {};
    const bool ends_in_digit = text::parse<int>(stem.substr(stem.size() - 1)).has_value();
    return text::concat(text::lower(text::replace_all(stem, "_", "-")), ends_in_digit ? "-" : "",
                        version);
}

std::optional<int> major_version(std::string_view soname, std::string_view stem) {
    for (const auto& prefix : {text::concat(stem, '-'), text::concat(stem, ".so.")}) {
        if (!soname.starts_with(prefix)) continue;
        const auto version = soname.substr(prefix.size());
        return text::parse<int>(version.substr(0, version.find('.')));
    }
    return std::nullopt;
}

}  // namespace anycl::doctor::packaging
