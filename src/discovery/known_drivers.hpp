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
        /// Found for a manifest with a stale name, but never loaded unasked.
        never,
        if_it_adds_a_device,
        if_there_is_no_device,
    };

    /// "the NVIDIA driver".
    std::string_view title;
    /// A board's driver may have one `*` in it.
    std::string_view library;
    /// The name that the vendor gives its manifest.
    std::string_view manifest;
    Adoption adoption;
    /// Patterns below the root, separated by spaces. LIB stands for each usual library folder.
    std::string_view folders;
    /// The maker whose GPUs it serves, where its names do not tell.
    std::uint32_t vendor = 0;
    /// False for a driver of CPUs, or a simulator.
    bool is_for_gpus = true;
    /// For a board's driver, which has no usual place: the pattern of its device node. Where that
    /// exists, the library path and the folders just below it are searched.
    std::string_view node;
};

/// Those of the host's system.
std::span<const KnownDriver> known_drivers(const Host& host);

/// A library's file name without ".so.1" or ".dll", from a path of either system. A DLL's is in
/// lower case.
std::string library_stem(std::string_view library);

/// The driver that a path or name belongs to, on any system. Null if there is none.
const KnownDriver* identify(std::string_view library);

/// The driver's files where the linker does not look, or under other names, the newest first.
std::vector<std::string> find_in_vendor_folders(const KnownDriver& driver, const Host& host);

/// What LIB stands for, and what the linker's $LIB may: "lib/x86_64-linux-gnu", "lib64", "lib".
std::vector<std::string> library_folder_names();

/// The `ld` with which PoCL would link its kernels, or nothing.
std::string find_kernel_linker(const os::Environment& environment);

}  // namespace anycl::discovery
