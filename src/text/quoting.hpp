// Escapes text from users and drivers, so that no terminal or shell interprets it.
#pragma once

#include <string>
#include <string_view>

namespace anycl::text {

/// Returns one line that is safe on a terminal: control characters, direction overrides and bytes
/// that are not UTF-8 become \xNN.
std::string printable(std::string_view text);

/// Like printable(), but keeps line breaks and tabs, for build logs and source lines.
std::string printable_lines(std::string_view text);

/// Quotes the text as one word of a POSIX shell command.
std::string shell_quote(std::string_view text);

/// Quotes the text as one word of a command that is typed into Windows' cmd.
std::string cmd_quote(std::string_view text);

}  // namespace anycl::text
