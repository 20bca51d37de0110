// The places that register drivers and layers.
#pragma once

#include <string>
#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/host.hpp"

namespace anycl::discovery {

inline constexpr std::string_view system_vendors_folder = "/etc/OpenCL/vendors";

struct Source {
    enum class Kind { folder, manifest, library };

    Kind kind = Kind::folder;
    Origin origin = Origin::system;
    std::string path;
    /// A variable, key or package. What is named must exist; a well-known folder need not.
    std::string named_by;
    /// Where the loader that comes with this source would find a bare name. Often empty.
    std::string library_folder;

    // For an entry of Windows' registry.
    std::string release;
    /// What makes other loaders drop it, in words that follow `named_by`.
    std::string flaw;
    /// The library, where `path` only hints at it.
    std::string meant;
    bool is_switched_off = false;

    const std::string& library() const { return meant.empty() ? path : meant; }
};

/// In order of precedence.
std::vector<Source> find_sources(const Host& host);
std::vector<Source> find_layer_sources(const Host& host);

}  // namespace anycl::discovery
