// Converts text files, as editors save them, to UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace anycl::text {

enum class Encoding { utf8, utf8_with_bom, utf16 };

struct Decoded {
    std::string text;
    Encoding encoding = Encoding::utf8;
};

/// Drops a byte-order mark and converts UTF-16 of either order, marked or not.
/// Other bytes pass unchanged, since a file name need not be valid UTF-8.
Decoded decode(std::string_view bytes);

/// Turns CRLF and lone CR into LF.
std::string with_unix_line_ends(std::string_view text);

/// Returns the length of the valid UTF-8 character that `text` starts with, or 0 if there is none.
std::size_t character_length(std::string_view text);

}  // namespace anycl::text
