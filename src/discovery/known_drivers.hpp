// The drivers that anycl knows by name, and where their vendors put them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "discovery/host.hpp"

namespace anycl::discovery {

struct KnownDriver {
    enum class Adoption {
        /// The driver is looked for if a manifest names it wrongly, but never loaded unasked.
        never,
        if_it_adds_a_device,
        if_there_is_no_device,
    };

    /// The driver's name in messages, such as "the NVIDIA driver".
    std::string_view title;
    /// The library's file name. That of an embedded board's driver may hold one `*`.
    std::string_view library;
    /// The name that the vendor gives its manifest.
    std::string_view manifest;
    Adoption adoption;
    /// Patterns of the folders that may hold the library, relative to the root and separated by
    /// spaces. LIB stands for each of library_folder_names().
    std::string_view folders;
    /// The vendor id of the GPUs that the driver serves. It is set only where names do not tell it.
    std::uint32_t vendor = 0;
    /// This is false for a CPU driver or a simulator.
    bool is_for_gpus = true;
    /// The pattern of the device node of an embedded board's driver, which has no usual folder. If
    /// the node exists, the library path and the folders just below it are searched.
    std::string_view node;
};

/// Returns the known drivers of the host's operating system.
std::span<const KnownDriver> known_drivers(const Host& host);

/// Returns a library's file name without ".so.1", ".2.dylib" or ".dll", from any system's path. A
/// DLL's name is put in lower case.
std::string library_stem(std::string_view library);

/// Returns the known driver, of any system, that a path or name belongs to, or null.
const KnownDriver* identify(std::string_view library);

/// Returns the driver's files that the dynamic linker would not find by name, the newest first.
std::vector<std::string> find_in_vendor_folders(const KnownDriver& driver, const Host& host);

/// Returns the libraries in Android's vendor folders that may be drivers. Nothing registers them.
std::vector<std::string> find_android_drivers(const Host& host);

/// Returns whether the library is the ICD that apple.icd names, which only wraps Apple's framework.
bool wraps_apple_framework(std::string_view library);

/// Returns the values of LIB and of the dynamic linker's $LIB: "lib/x86_64-linux-gnu", "lib64" and
/// "lib".
std::vector<std::string> library_folder_names();

/// Returns the path of the `ld` with which PoCL would link its kernels, or an empty string.
std::string find_kernel_linker(const os::Environment& environment);

}  // namespace anycl::discovery
