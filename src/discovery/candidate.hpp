// The record of one possible driver: where it came from, and why it was kept or dropped.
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
    /// An unregistered PoCL, wanted only where there is no other device.
    last_resort,
};

enum class Fate {
    kept,
    /// Unreadable, empty, no file, or refused because it needs a repair.
    bad_manifest,
    missing_library,
    /// Truncated, or not an OpenCL driver.
    invalid_library,
    foreign_library,
    is_loader,
    duplicate,
    /// The dynamic linker refused it.
    load_failed,
    crashed,
    hung,
    /// It returned null handles, absurd counts or the like.
    nonsense,
    /// It works alone, but not beside the drivers that were kept.
    conflict,
    /// Unregistered, and without a device that others lack.
    not_needed,
};

std::string_view name_of(Origin origin);
std::string_view name_of(Fate fate);

struct Candidate {
    Origin origin = Origin::system;
    /// The manifest's path or the variable's name. Empty for an unregistered driver.
    std::string source;
    /// The library as the source names it.
    std::string name;
    /// The file that the name leads to. Empty if there is none.
    std::string library;
    /// Each flaw that anycl overcame and other loaders would not, in words that follow `source`.
    std::vector<std::string> repairs;

    Fate fate = Fate::kept;
    /// Why it was dropped or adopted, as a clause that stands alone.
    std::string reason;
    /// The sources or libraries of the drivers that it duplicates or conflicts with.
    std::vector<std::string> rivals;
    Listing listing;

    bool is_kept() const { return fate == Fate::kept; }
    bool is_registered() const {
        return origin != Origin::unregistered && origin != Origin::last_resort;
    }
    /// The source, or the library of an unregistered driver.
    const std::string& label() const { return source.empty() ? library : source; }

    void drop(Fate verdict, std::string why) {
        fate = verdict;
        reason = std::move(why);
    }
};

/// One line on what was decided, and why.
std::string describe(const Candidate& candidate);

}  // namespace anycl::discovery
