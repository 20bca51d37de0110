#include "text/encoding.hpp"

#include "text/strings.hpp"

namespace anycl::text {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

void append_utf8(std::string& text, char32_t code) {
    const auto put = [&text](char32_t byte) { text += static_cast<char>(byte); };
    if (code < 0x80) {
        put(code);
        return;
    }
    const int trailing = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
    put((0xFF80U >> trailing) | (code >> (6 * trailing)));
    for (int i = trailing - 1; i >= 0; --i) put(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        if (at + 1 >= bytes.size()) return 0;
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        } else if ((code & 0xF800) == 0xD800) {
            code = replacement_character;
        }
        append_utf8(text, code);
    }
    return text;
}

}  // namespace

Decoded decode(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        return {std::string(bytes.substr(3)), Encoding::utf8_with_bom};
    }
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return {from_utf16(bytes.substr(2), bytes[0] == '\xFE'), Encoding::utf16};
    }
    // Without a byte-order mark, UTF-16 shows in the zero byte of its first character, which is
    // ASCII.
    if (bytes.size() >= 4 && bytes.size() % 2 == 0 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
        return {from_utf16(bytes, bytes[0] == '\0'), Encoding::utf16};
    }
    return {std::string(bytes), Encoding::utf8};
}

std::string with_unix_line_ends(std::string_view text) {
    return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::size_t character_length(std::string_view text) {
    if (text.empty()) return 0;
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const std::size_t length = 2 + static_cast<int>(lead >= 0xE0) + static_cast<int>(lead >= 0xF0);
    if (text.size() < length) return 0;
    char32_t code = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

}  // namespace anycl::text
