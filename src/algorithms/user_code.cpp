#include "algorithms/user_code.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::engine {
namespace {

using text::has_word;

constexpr std::string_view word_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";
constexpr std::string_view quick_calls =
    "if sizeof min max fmin fmax abs fabs sqrt rsqrt clamp select mad fma floor ceil isnan";

bool is_word(std::string_view token) {
    return !token.empty() && text::contains(word_letters, token.substr(0, 1));
}

std::size_t end_of(std::string_view code, std::string_view closer, std::size_t from) {
    const std::size_t found = code.find(closer, from);
    return found == std::string_view::npos ? code.size() : found + closer.size();
}

std::size_t blank_length(std::string_view code) {
    std::size_t length = 0;
    while (true) {
        length = std::min(code.find_first_not_of(" \t\r\n", length), code.size());
        const std::string_view opener = code.substr(length, 2);
        if (opener != "//" && opener != "/*") return length;
        length = end_of(code, opener == "//" ? "\n" : "*/", length + 2);
    }
}

std::size_t token_length(std::string_view code) {
    if (is_word(code)) return std::min(code.find_first_not_of(word_letters), code.size());
    for (const std::size_t length : {3, 2}) {
        const std::string_view symbol = code.substr(0, length);
        if (symbol.size() == length && !text::contains(symbol, " ") &&
            (has_word(assignments, symbol) || has_word("== != <= >= && || ->", symbol))) {
            return length;
        }
    }
    return 1;
}

}  // namespace

UserCode::UserCode(std::string_view code) {
    while (true) {
        tail_ = code.substr(0, blank_length(code));
        code.remove_prefix(tail_.size());
        if (code.empty()) return;
        tokens_.push_back({tail_, std::string(code.substr(0, token_length(code)))});
        code.remove_prefix(tokens_.back().text.size());
    }
}

/// Before the start and past the end, statements end.
std::string_view UserCode::at(std::size_t position) const {
    return position < tokens_.size() ? std::string_view(tokens_[position].text) : ";";
}

bool UserCode::mentions(std::string_view word) const {
    return std::ranges::find(tokens_, word, &Token::text) != tokens_.end();
}

bool UserCode::may_be_costly() const {
    for (std::size_t position = 0; position < tokens_.size(); ++position) {
        const std::string_view token = at(position);
        if (is_word(token) && at(position + 1) == "(" && !has_word(quick_calls, token)) return true;
    }
    return false;
}

bool UserCode::is_straight() const {
    return std::ranges::none_of(tokens_, [](const Token& token) {
        return has_word("if for while do switch goto break continue return #", token.text);
    });
}

bool UserCode::is_one_assignment() const {
    const auto assigns = [](const Token& token) { return has_word(assignments, token.text); };
    return is_straight() && std::ranges::count_if(tokens_, assigns) == 1;
}

/// An assignment to `i`, a declaration of another, or its address.
bool UserCode::may_change_index() const {
    for (std::size_t position = 0; position < tokens_.size(); ++position) {
        if (at(position) != "i") continue;
        const std::string_view before = at(position - 1);
        if (has_word(assignments, at(position + 1)) || has_word("++ -- &", before) ||
            is_word(before) || (before == "," && has_word(", ;", at(position + 1)))) {
            return true;
        }
    }
    return false;
}

bool UserCode::is_element_at(std::size_t position, std::string_view array) const {
    return at(position) == array && at(position + 1) == "[" && at(position + 2) == "i" &&
           at(position + 3) == "]";
}

std::optional<Flow> UserCode::use_of_element(std::string_view array) const {
    if (may_change_index() || mentions("return") || mentions("\"")) return std::nullopt;
    bool is_read = false;
    bool is_written = false;
    for (std::size_t position = 0; position < tokens_.size(); ++position) {
        if (at(position) != array) continue;
        std::size_t before = position - 1;
        while (at(before) == "(") --before;
        if (!is_element_at(position, array) || has_word("& . ->", at(before))) return std::nullopt;
        std::size_t after = position + 4;
        if (at(position - 1) == ";" && at(after) == "=" && is_straight()) {
            is_written = true;
            continue;
        }
        // A member may be an array, through whose address anything can happen.
        if (at(after) == "." && at(after + 2) != "." && at(after + 2) != "[") after += 2;
        while (at(after) == ")") ++after;
        is_read = true;
        is_written |= has_word(assignments, at(after)) || has_word(". [", at(after)) ||
                      has_word("++ --", at(before));
    }
    if (!is_read && !is_written) return std::nullopt;
    if (!is_written) return Flow::in;
    return is_read ? Flow::in_out : Flow::out;
}

void UserCode::drop_subscripts(std::string_view array) {
    for (std::size_t position = 0; position < tokens_.size(); ++position) {
        if (!is_element_at(position, array)) continue;
        const auto subscript = tokens_.begin() + static_cast<std::ptrdiff_t>(position) + 1;
        tokens_.erase(subscript, subscript + 3);
    }
}

std::string UserCode::text() const {
    std::string code;
    for (const auto& [before, token] : tokens_) code += before + token;
    return code + tail_;
}

}  // namespace anycl::engine
