#include "array/codegen/tokens.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view long_symbols =
    "+= -= *= /= %= &= |= ^= <<= >>= ++ -- == != <= >= && || << >> -> ## <: :> <% %> %: %:%:";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_identifiers(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

std::size_t blank_length(std::string_view code) {
    std::size_t length = 0;
    while (true) {
        length = std::min(code.find_first_not_of(" \t\r\n\f\v", length), code.size());
        const std::string_view rest = code.substr(length);
        if (rest.starts_with("//")) {
            length += std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest.starts_with("/*") && text::contains(rest.substr(2), "*/")) {
            length += rest.find("*/", 2) + 2;
        } else {
            return length;
        }
    }
}

std::size_t number_length(std::string_view code) {
    std::size_t length = 1;
    for (; length < code.size(); ++length) {
        const char letter = code[length];
        const bool is_sign_of_exponent =
            (letter == '+' || letter == '-') && text::contains("eEpP", code.substr(length - 1, 1));
        if (!is_in_identifiers(letter) && letter != '.' && !is_sign_of_exponent) break;
    }
    return length;
}

/// An unterminated string or character literal ends with its line.
std::size_t literal_length(std::string_view code) {
    std::size_t length = 1;
    while (length < code.size() && code[length] != code[0] && code[length] != '\n')
        length += code[length] == '\\' ? 2 : 1;
    return std::min(length + 1, code.size());
}

std::size_t token_length(std::string_view code) {
    if (is_numeric_literal(code)) return number_length(code);
    if (is_identifier(code)) {
        return static_cast<std::size_t>(std::ranges::find_if_not(code, is_in_identifiers) -
                                        code.begin());
    }
    if (code[0] == '"' || code[0] == '\'') return literal_length(code);
    if (code.starts_with("/*")) return code.size();
    for (std::size_t length = std::min<std::size_t>(code.size(), 4); length > 1; --length) {
        const std::string_view symbol = code.substr(0, length);
        if (!text::contains(symbol, " ") && text::has_word(long_symbols, symbol)) return length;
    }
    return 1;
}

}  // namespace

Tokens tokens_of(std::string_view code) {
    Tokens tokens;
    while (true) {
        code.remove_prefix(blank_length(code));
        if (code.empty()) return tokens;
        tokens.push_back(code.substr(0, token_length(code)));
        code.remove_prefix(tokens.back().size());
    }
}

bool is_identifier(std::string_view token) {
    return !token.empty() && is_in_identifiers(token[0]) && !is_digit(token[0]);
}

bool is_numeric_literal(std::string_view token) {
    if (token.starts_with('.')) token.remove_prefix(1);
    return !token.empty() && is_digit(token[0]);
}

}  // namespace anycl::engine
