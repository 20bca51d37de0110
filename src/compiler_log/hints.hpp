// Advice on the faults that make a kernel build with one vendor only.
#pragma once

#include <string_view>

namespace anycl::compiler_log {

/// For a compiler's message. Empty if it is of no known kind.
std::string_view hint_for(std::string_view message);

/// Advice on what stands at a diagnostic's column, which counts bytes from 1. Often empty.
std::string_view hint_for_place(std::string_view line, std::size_t column);

/// For a build that failed without a reason.
std::string_view hint_for_silence(std::string_view options);

}  // namespace anycl::compiler_log
