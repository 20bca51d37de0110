// Reads a command's input: a file, or standard input if the file's name is a dash.
#pragma once

#include <string>
#include <string_view>

namespace anycl::cli {

inline constexpr std::string_view standard_input = "-";

/// Returns the path, or "standard input", for the start of a message.
std::string input_name(const std::string& path);

/// Reads the whole input. Throws UsageError if it cannot be read, or has more than `limit` bytes.
std::string read_named_input(const std::string& path, std::size_t limit);

}  // namespace anycl::cli
