// What each fuzzer defines. It runs under libFuzzer, and as a quick test in other builds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::fuzz {

/// Valid inputs to start from.
std::vector<std::string> seeds();

/// Whether the code under test takes `bytes`. It throws if that code breaks a promise.
bool accepts(std::string_view bytes);

}  // namespace anycl::fuzz
