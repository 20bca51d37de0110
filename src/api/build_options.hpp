#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace anycl::api {

/// Leaves one space between options and none around them, as Apple's compiler refuses any more.
/// Spaces in quotes or after a backslash belong to a value, and stay.
inline std::string single_spaced(std::string_view options) {
    std::string result;
    char quote = 0;
    bool is_escaped = false;
    bool needs_space = false;
    for (const char next : options) {
        if (next == ' ' && !quote && !is_escaped) {
            needs_space = !result.empty();
            continue;
        }
        if (std::exchange(needs_space, false)) result += ' ';
        result += next;
        if (!is_escaped && (quote ? next == quote : next == '"' || next == '\''))
            quote = quote ? '\0' : next;
        is_escaped = !is_escaped && next == '\\';
    }
    return result;
}

}  // namespace anycl::api
