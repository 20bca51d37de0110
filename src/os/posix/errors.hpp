#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace anycl::os {

inline std::string error_text(int code = errno) { return std::generic_category().message(code); }

}  // namespace anycl::os
