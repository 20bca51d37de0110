// What is known of real drivers and cannot be read from them.
#pragma once

#include <string_view>

namespace anycl::dispatch {

struct Quirks {
    /// CL_PLATFORM_NAME, and a part of CL_PLATFORM_VERSION.
    std::string_view platform;
    std::string_view version;
    /// The dispatch table's true length, if the driver's OpenCL version implies a shorter one.
    std::size_t slots = 0;
    /// Functions that are present but end the process, separated by spaces.
    std::string_view broken;
};

/// Returns the driver's quirks. Most drivers have none.
Quirks quirks_of(std::string_view platform, std::string_view version);

}  // namespace anycl::dispatch
