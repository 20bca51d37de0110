// A PE file as Windows' loader sees it.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "binary/input.hpp"

namespace anycl::binary {

struct PeFile {
    struct Dependency {
        std::string name;
        bool delayed = false;
        /// The imported names, and ordinals as "#7".
        std::vector<std::string> symbols;
    };

    std::string machine;
    int bits = 32;
    bool is_program = false;

    // The fields from here on are read only with Detail::symbols.
    std::string own_name;
    std::vector<Dependency> dependencies;
    /// The exports, by name and by "#7". The value is empty, or a forwarder's target: "dll.name".
    std::unordered_map<std::string, std::string> exports;
    bool has_manifest = false;
    /// The side-by-side assemblies that the file's manifest asks for.
    std::vector<std::string> assemblies;
    /// The LOAD_LIBRARY_SEARCH flags that the file sets for its own imports, or zero.
    std::uint16_t dependent_load_flags = 0;
    /// The contents of the .apiset section, which apisetschema.dll alone has.
    std::string api_sets;
};

/// Parses a PE file, or throws BadFile.
PeFile read_pe(Input& input, Detail detail);

/// Returns the side-by-side assemblies that an application manifest depends on.
std::vector<std::string> assemblies_in(std::string_view manifest);

}  // namespace anycl::binary
