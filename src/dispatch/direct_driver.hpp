// Starts a direct driver: a library that exports OpenCL's functions and is no ICD, such as Apple's
// framework. Its handles may be plain numbers, so nothing is ever read through them.
#pragma once

#include "dispatch/driver.hpp"
#include "os/library.hpp"

namespace anycl::dispatch {

/// The library of Google's Pixel phones hands out OpenCL's functions through this one.
inline constexpr const char* pixel_look_up = "loadOpenCLPointer";

/// Fills the routes by name, and lists the platforms. Throws a Fault, also for another loader,
/// which exports the same functions. `earlier_modules` were loaded before the library.
Driver start_direct_driver(os::Library library, const std::vector<os::Module>& earlier_modules);

}  // namespace anycl::dispatch
