// Appends advice to a POSIX shell command as a comment, so that the two can be pasted together.
#pragma once

#include <string>
#include <string_view>

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {

/// Returns advice alone, as a comment that a shell ignores.
inline std::string shell_comment(std::string_view advice) { return "# " + text::printable(advice); }

inline std::string without_advice(const std::string& fix) {
    return fix.substr(0, fix.find("  # "));
}

inline std::string commented(const std::string& command, std::string_view advice) {
    if (advice.empty()) return command;
    const bool has_advice = command.starts_with("# ") || text::contains(command, "  # ");
    return command + (has_advice ? "; " + text::printable(advice) : "  " + shell_comment(advice));
}

}  // namespace anycl::doctor
