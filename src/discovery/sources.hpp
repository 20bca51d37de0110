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
    /// The variable that named it. What a user names must exist; a well-known folder need not.
    std::string variable;
    /// Where the loader that comes with this source would find a bare name. Often empty.
    std::string library_folder;
};

/// In order of precedence.
std::vector<Source> find_sources(const Host& host);
std::vector<Source> find_layer_sources(const Host& host);

}  // namespace anycl::discovery
