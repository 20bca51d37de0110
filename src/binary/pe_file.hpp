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
        /// Names, and ordinals as "#7".
        std::vector<std::string> symbols;
    };

    std::string machine;
    int bits = 32;
    bool is_program = false;

    // With Detail::symbols only.
    std::string own_name;
    std::vector<Dependency> dependencies;
    /// By name and by "#7". The value is empty, or where the export is forwarded to: "dll.name".
    std::unordered_map<std::string, std::string> exports;
    bool has_manifest = false;
    /// The side-by-side assemblies that its manifest asks for.
    std::vector<std::string> assemblies;
    /// The LOAD_LIBRARY_SEARCH flags that it sets for its own imports, or zero.
    std::uint16_t dependent_load_flags = 0;
    /// The contents of the .apiset section, which apisetschema.dll alone has.
    std::string api_sets;
};

/// Throws BadFile.
PeFile read_pe(Input& input, Detail detail);

/// The side-by-side assemblies that an application manifest depends on.
std::vector<std::string> assemblies_in(std::string_view manifest);

}  // namespace anycl::binary
