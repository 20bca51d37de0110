// The API set schema, which is Windows' map from names such as api-ms-win-core-file-l1-1-0.dll to
// the DLLs that implement them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace anycl::binary {

/// All names are in lower case.
class ApiSets {
public:
    /// Parses the .apiset section of apisetschema.dll. Only version 6, of Windows 10 and 11, is
    /// read; another gives an empty map. Throws BadFile.
    static ApiSets parse(std::string_view schema);
    static bool is_set_name(std::string_view name);

    bool empty() const { return sets_.empty(); }
    /// Returns the DLL that implements a set. Returns nothing if there is no such set, and an empty
    /// name if this edition of Windows leaves it out.
    std::optional<std::string> host(std::string_view name, const std::string& importer) const;

private:
    /// Maps an importer to its host DLL. The default host has the empty key.
    using Hosts = std::map<std::string, std::string>;
    /// The key is a set's name up to its last hyphen, as the revision that follows is ignored.
    std::map<std::string, Hosts, std::less<>> sets_;
};

}  // namespace anycl::binary
