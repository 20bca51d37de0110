#pragma once

#include <string_view>

namespace anycl::os {

/// Writes all the bytes to a regular file. Returns an errno value, or 0.
int write_all(int descriptor, std::string_view bytes);

}  // namespace anycl::os
