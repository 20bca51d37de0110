// The one place that asks the compiler which system it builds for.
#pragma once

namespace anycl::os {

/// For choices between values. What needs a system's headers goes into its folder here.
#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

}  // namespace anycl::os
