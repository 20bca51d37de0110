#pragma once

#include <string>
#include <string_view>

namespace anycl::runtime {

/// Returns the SHA-256 digest of FIPS 180-4, as 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

}  // namespace anycl::runtime
