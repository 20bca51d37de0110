// Keeps text from users and drivers from acting as anything but text.
#pragma once

#include <string>
#include <string_view>

namespace anycl::text {

/// One line that is safe on a terminal: control characters, direction overrides and bytes that
/// are not UTF-8 become \xNN.
std::string printable(std::string_view text);

/// Like printable(), but keeps line breaks and tabs. For build logs and source lines.
std::string printable_lines(std::string_view text);

/// One word of a POSIX shell command.
std::string shell_quote(std::string_view text);

/// One word of a command typed into Windows' cmd.
std::string cmd_quote(std::string_view text);

}  // namespace anycl::text
