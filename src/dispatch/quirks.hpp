// What is known of real drivers and cannot be read from them.
#pragma once

#include <string_view>

namespace anycl::dispatch {

struct Quirks {
    /// CL_PLATFORM_NAME, and a part of CL_PLATFORM_VERSION.
    std::string_view platform;
    std::string_view version;
    /// The table's true length where the stated version understates it.
    std::size_t slots = 0;
    /// Functions that are present but end the process, separated by spaces.
    std::string_view broken;
};

/// Empty for most drivers.
Quirks quirks_of(std::string_view platform, std::string_view version);

}  // namespace anycl::dispatch
