#include "text/quoting.hpp"

#include <algorithm>

#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::text {
namespace {

bool steers_a_terminal(std::string_view character) {
    const auto byte = [character](std::size_t at) {
        return static_cast<unsigned char>(character[at]);
    };
    switch (character.size()) {
        case 1: return byte(0) < 0x20 || byte(0) == 0x7F;
        case 2: return byte(0) == 0xC2 && byte(1) < 0xA0;  // U+0080 to U+009F
        case 3:                                            // U+2028 to U+202E and U+2066 to U+2069
            return byte(0) == 0xE2 && ((byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE) ||
                                       (byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9));
        default: return false;
    }
}

std::string escape(std::string_view text, std::string_view kept) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const auto length = character_length(text);
        const auto character = text.substr(0, std::max<std::size_t>(length, 1));
        if (length > 0 && (!steers_a_terminal(character) || contains(kept, character))) {
            result += character;
        } else {
            for (const char byte : character) {
                result += concat("\\x", hex[(byte >> 4) & 15], hex[byte & 15]);
            }
        }
        text.remove_prefix(character.size());
    }
    return result;
}

}  // namespace

std::string printable(std::string_view text) { return escape(text, ""); }

std::string printable_lines(std::string_view text) {
    return escape(replace_all(text, "\r\n", "\n"), "\n\t");
}

std::string shell_quote(std::string_view text) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(text);
    }
    if (printable(text) == text) return concat('\'', replace_all(text, "'", R"('\'')"), '\'');
    // $'...' spells out what a terminal must not be sent.
    const auto escaped = replace_all(replace_all(text, "\\", R"(\\)"), "'", R"(\x27)");
    return concat("$'", printable(escaped), '\'');
}

std::string cmd_quote(std::string_view text) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:\\";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(text);
    }
    std::string word = "\"";
    // A program takes the backslashes before a quotation mark in pairs.
    const auto add_quote = [&word](std::string_view rest) {
        word.append(word.size() - 1 - word.find_last_not_of('\\'), '\\');
        word += concat('"', rest);
    };
    for (const char letter : printable(text)) {
        if (letter == '%') {
            // cmd expands %NAME% even between quotation marks, but no name starts with one.
            add_quote("%\"");
        } else if (letter == '"') {
            add_quote("\"");
        } else {
            word += letter;
        }
    }
    add_quote("");
    return word;
}

}  // namespace anycl::text
