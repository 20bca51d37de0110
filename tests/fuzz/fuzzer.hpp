// What each fuzzer defines. It runs under libFuzzer, and as a quick test in other builds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::fuzz {

/// Returns valid inputs to start from.
std::vector<std::string> seeds();

/// Returns whether the code under test accepts `bytes`. Throws if that code breaks an invariant.
bool accepts(std::string_view bytes);

}  // namespace anycl::fuzz
