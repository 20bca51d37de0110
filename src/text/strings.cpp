#include "text/strings.hpp"

#include <algorithm>

namespace anycl::text {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";
constexpr std::string_view digits = "0123456789";

/// Removes and returns the leading run of digits, or else the first character.
std::string_view take_token(std::string_view& text) {
    const auto length = std::clamp<std::size_t>(text.find_first_not_of(digits), 1, text.size());
    const auto token = text.substr(0, length);
    text.remove_prefix(length);
    return token;
}

}  // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view unquoted(std::string_view text) {
    text = trim(text);
    const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
    return is_quoted ? trim(text.substr(1, text.size() - 2)) : text;
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string upper(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    while (!from.empty()) {
        const auto at = text.find(from);
        if (at == std::string_view::npos) break;
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    return contains(lower(text), lower(part));
}

bool has_word(std::string_view list, std::string_view word) {
    return !word.empty() && contains(concat(' ', list, ' '), concat(' ', word, ' '));
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const auto end = std::min(text.find_first_of(separators), text.size());
        if (end > 0) parts.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string result;
    for (const auto& part : parts) {
        if (&part != parts.data()) result += separator;
        result += part;
    }
    return result;
}

bool natural_less(std::string_view left, std::string_view right) {
    while (!left.empty() && !right.empty()) {
        const auto a = take_token(left);
        const auto b = take_token(right);
        if (a == b) continue;
        const bool numbers = contains(digits, a.substr(0, 1)) && contains(digits, b.substr(0, 1));
        return numbers && a.size() != b.size() ? a.size() < b.size() : a < b;
    }
    return !right.empty();
}

std::string checksum(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    std::string result;
    for (int shift = 60; shift >= 0; shift -= 4) result += "0123456789abcdef"[(hash >> shift) & 15];
    return result;
}

std::string counted(std::size_t count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace anycl::text
