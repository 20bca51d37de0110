// The places that register drivers and layers.
#pragma once

#include <string>
#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/host.hpp"

namespace anycl::discovery {

inline constexpr std::string_view system_vendors_folder = "/etc/OpenCL/vendors";
/// From macOS 11 on, the framework is no file: it exists only in the dyld shared cache.
inline constexpr std::string_view apple_framework =
    "/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL";

/// Returns whether the path is one of the names of the system's framework.
bool is_apple_framework(std::string_view path);

struct Source {
    enum class Kind { folder, manifest, library };

    Kind kind = Kind::folder;
    Origin origin = Origin::system;
    std::string path;
    /// The variable, registry key or package that names `path`. A named path must exist, but a
    /// well-known folder need not.
    std::string named_by;
    /// The folder in which the loader that comes with this source would find a bare name, if any.
    std::string library_folder;

    // The driver's version, if a display adapter's registry key names it.
    std::string release;
    /// The flaw for which other loaders drop the source, in words that follow `named_by`.
    std::string flaw;
    /// The library that was meant, if `path` is a malformed registry entry.
    std::string meant;
    bool is_switched_off = false;

    const std::string& library() const { return meant.empty() ? path : meant; }
};

/// These return the sources in order of precedence.
std::vector<Source> find_sources(const Host& host);
std::vector<Source> find_layer_sources(const Host& host);

}  // namespace anycl::discovery
