// Advice on the faults that make a kernel build with one vendor only.
#pragma once

#include <string_view>

namespace anycl::compiler_log {

/// Returns advice for a compiler's message, or an empty string if it is of no known kind.
std::string_view hint_for(std::string_view message);

/// Returns advice on the character at a diagnostic's column, which counts bytes from 1, or an empty
/// string.
std::string_view hint_for_column(std::string_view line, std::size_t column);

/// Returns advice for a build that failed and left no reason in its log.
std::string_view hint_for_empty_log(std::string_view options);

}  // namespace anycl::compiler_log
