// A candidate is one possible driver, with where it came from and why it was kept or dropped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "discovery/listing.hpp"

namespace anycl::discovery {

enum class Origin {
    /// /etc/OpenCL/vendors, or the folder of OPENCL_VENDOR_PATH.
    system,
    /// OCL_ICD_VENDORS or OCL_ICD_FILENAMES.
    variable,
    conda,
    virtual_environment,
    wheel,
    nix,
    flatpak,
    /// A known GPU driver that nothing registers.
    unregistered,
    /// An unregistered PoCL, which is used only if there is no other device.
    last_resort,
    /// The registry key of a display adapter, or of its software component.
    adapter,
    /// Microsoft's OpenCL on Direct3D 12.
    package,
    /// The Khronos keys of Windows' registry.
    registry,
    /// Apple's OpenCL.framework.
    framework,
    /// Homebrew's vendor folder.
    homebrew,
};

enum class Fate {
    kept,
    /// The manifest is unreadable, empty or not a file, or needs a repair that is forbidden.
    bad_manifest,
    missing_library,
    /// The library is truncated, or is not an OpenCL driver.
    invalid_library,
    foreign_library,
    is_loader,
    duplicate,
    /// The dynamic linker refused the library.
    load_failed,
    crashed,
    hung,
    /// The driver returned null handles, absurd counts or the like.
    nonsense,
    /// The driver works alone, but not in one process with the drivers that were kept.
    conflict,
    /// The driver is unregistered, and has no device that the others lack.
    not_needed,
    /// The driver's registry value is not 0.
    switched_off,
    /// The driver is an older copy of a display adapter's driver, and adds no device to it.
    outdated,
};

std::string_view name_of(Origin origin);
std::string_view name_of(Fate fate);

struct Candidate {
    Origin origin = Origin::system;
    /// The manifest's path, or the variable, registry key or package that names the driver. It is
    /// empty for an unregistered driver.
    std::string source;
    /// The library as the source names it.
    std::string name;
    /// The path of the library that `name` resolves to, or empty if none was found.
    std::string library;
    /// The repairs that anycl made and other loaders would not. Each entry names the flaw that was
    /// repaired, and completes a sentence that starts with `source`: "has Windows line ends".
    std::vector<std::string> repairs;

    Fate fate = Fate::kept;
    /// A clause that says why the driver was dropped, or adopted though it is unregistered.
    std::string reason;
    /// The sources or libraries of the drivers that this one duplicates or conflicts with.
    std::vector<std::string> rivals;
    Listing listing;
    /// The version of a display adapter's driver, such as "31.0.15.5123".
    std::string release;
    /// If this is an older copy of a display adapter's driver, the library of the current one.
    std::string newer_copy;
    /// Whether the driver's preferred device failed the test kernel. That is tried only where a
    /// program must choose between a direct driver and others.
    bool fails_test = false;

    bool is_kept() const { return fate == Fate::kept; }
    bool is_registered() const {
        return origin != Origin::unregistered && origin != Origin::last_resort;
    }
    /// Returns whether conda or pip installed the driver, for the program or for its shell.
    bool is_of_environment() const {
        return origin == Origin::conda || origin == Origin::virtual_environment ||
               origin == Origin::wheel;
    }
    /// Returns the source, or the library if the driver is unregistered.
    const std::string& label() const { return source.empty() ? library : source; }

    void drop(Fate new_fate, std::string why) {
        fate = new_fate;
        reason = std::move(why);
    }
};

/// Returns one line that says what was decided about the candidate, and why.
std::string describe(const Candidate& candidate);

}  // namespace anycl::discovery
