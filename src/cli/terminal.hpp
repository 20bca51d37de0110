// The command's output.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "text/reports.hpp"

namespace anycl::cli {

/// Keys stay in the order in which they were set.
using Json = nlohmann::ordered_json;

using text::Style;

/// Returns `text` made printable, and coloured if standard output is a terminal and NO_COLOR is not
/// set. All text from a user, a file or a driver passes through here or through text::printable.
std::string styled(Style style, std::string_view text);
/// Does the same for text that goes to standard error.
std::string styled_for_errors(Style style, std::string_view text);

void print(std::string_view text);
/// Prints JSON in ASCII, so that it is safe on a terminal too. Bytes that are not UTF-8 become
/// U+FFFD.
void print_json(const Json& report);
std::string json_text(const Json& report);
/// Prints "anycl: message" on standard error.
void print_error(std::string_view message);

/// Shows a status line on standard error, if that is a terminal. Each message replaces the last,
/// and an empty one clears the line.
void show_progress(std::string_view message);

/// Flushes standard output. Returns `status`, or a failure if the output could not be written.
int finish_output(int status);

}  // namespace anycl::cli
