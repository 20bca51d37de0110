#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace anycl::api {

struct Version {
    int major = 1;
    int minor = 0;

    auto operator<=>(const Version&) const = default;

    /// Returns a text such as "1.2".
    std::string text() const;

    /// Parses the first "N.M" in a string such as "OpenCL 1.2 Mesa 22.3.6" or "OpenCL C 1.1".
    static std::optional<Version> parse(std::string_view text);
};

/// The newest version whose functions anycl knows.
inline constexpr Version newest_version{3, 1};

}  // namespace anycl::api
