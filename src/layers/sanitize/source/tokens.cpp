#include "layers/sanitize/source/tokens.hpp"

#include <algorithm>
#include <set>

#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize::opencl_c {
namespace {

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t token_length(std::string_view rest) {
    std::size_t length = 1;
    if (rest[0] == '"' || rest[0] == '\'') {
        while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n')
            length += rest[length] == '\\' ? 2 : 1;
        if (length < rest.size() && rest[length] == rest[0]) ++length;
        return std::min(length, rest.size());
    }
    if (is_word_character(rest[0])) {
        const bool is_number = !is_identifier(rest);
        while (length < rest.size() &&
               (is_word_character(rest[length]) || (is_number && rest[length] == '.')))
            ++length;
        return length;
    }
    if (rest.starts_with("<<=") || rest.starts_with(">>=")) return 3;
    const std::string_view pair = rest.substr(0, 2);
    return is_one_of(pair, "++ -- -> && || << >> <= >= == != += -= *= /= %= &= |= ^= ##") ? 2 : 1;
}

/// Takes one line off `rest`. A comment that spans lines does not end it.
std::vector<std::string_view> take_line_of_tokens(std::string_view& rest) {
    std::vector<std::string_view> line;
    while (!rest.empty() && rest[0] != '\n') {
        std::size_t length = 1;
        if (rest.starts_with("//")) {
            length = rest.find('\n');
        } else if (rest.starts_with("/*")) {
            length = std::min(rest.find("*/", 2), rest.size()) + 2;
        } else if (static_cast<unsigned char>(rest[0]) > ' ') {
            length = token_length(rest);
            line.push_back(rest.substr(0, length));
        }
        rest.remove_prefix(std::min(length, rest.size()));
    }
    if (!rest.empty()) rest.remove_prefix(1);
    return line;
}

/// Rewrites -D and -include as lines of source.
std::string options_as_directives(std::string_view options) {
    std::string lines;
    bool is_definition = false;
    for (const std::string& option : text::split(options, " \t\r\n")) {
        std::string word = text::replace_all(text::replace_all(option, "\"", ""), "'", "");
        if (word.starts_with("-include") || word.starts_with("-imacros")) lines += "\n#include";
        if (word.starts_with("-D")) {
            lines += "\n#define";
            word.erase(0, 2);
            is_definition = true;
        } else if (word.size() > 1 && word[0] == '-' && is_identifier(word.substr(1))) {
            is_definition = false;
        }
        const std::size_t equals = word.find('=');
        if (equals != nowhere && lines.ends_with("#define")) word[equals] = ' ';
        // A value in quotes may hold spaces, so it runs on to the next option.
        if (is_definition && !word.empty()) lines += " " + word;
    }
    return lines + "\n";
}

}  // namespace

bool is_identifier(std::string_view token) {
    return !token.empty() && is_word_character(token[0]) && (token[0] < '0' || token[0] > '9');
}

bool is_one_of(std::string_view token, std::string_view list) {
    if (token.empty()) return false;
    for (std::size_t at = list.find(token); at != nowhere; at = list.find(token, at + 1)) {
        const std::size_t end = at + token.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
            return true;
    }
    return false;
}

Tokens::Tokens(std::string_view source, std::string_view build_options) {
    if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
    text_ = options_as_directives(build_options) +
            text::replace_all(text::with_unix_line_ends(source), "\\\n", "");
    std::vector<std::size_t> regions{0};
    for (std::string_view rest = text_; !rest.empty();) {
        const Line line = take_line_of_tokens(rest);
        if (line.size() > 1 && line[0] == "#") {
            read_directive(line, regions);
        } else {
            for (const std::string_view token : line) append(token, regions.back());
        }
    }
}

void Tokens::read_directive(const Line& line, std::vector<std::size_t>& regions) {
    const std::string_view directive = line[1];
    if (directive.starts_with("if")) {
        regions.push_back(++region_count_);
    } else if (directive.starts_with("el") && regions.size() > 1) {
        regions.back() = ++region_count_;
    } else if (directive == "endif" && regions.size() > 1) {
        regions.pop_back();
    } else if (directive.starts_with("include")) {
        has_include_ = true;
        append("#", regions.back());
    } else if (is_one_of(directive, "define undef") && line.size() > 2) {
        define(line, directive == "define" && regions.size() == 1);
    }
}

void Tokens::define(const Line& line, bool is_unconditional) {
    const std::string_view name = line[2];
    auto body = line.begin() + 3;
    const bool has_parameters =
        body != line.end() && *body == "(" && body->data() == name.data() + name.size();
    if (has_parameters) body = std::find(body, line.end(), ")");
    const std::set<std::string_view> parameters(line.begin() + 3, body);
    if (has_parameters && body != line.end()) ++body;

    const auto [entry, is_first] = macros_.try_emplace(name);
    Macro& macro = entry->second;
    macro.certain_from = is_first && is_unconditional && !has_parameters ? size() : nowhere;
    for (; body != line.end(); ++body)
        if (!is_identifier(*body) || !parameters.contains(*body)) macro.body.push_back(*body);
}

void Tokens::append(std::string_view token, std::size_t region) {
    if (attribute_depth_ != nowhere) {
        if (token == "(") ++attribute_depth_;
        if (token == ")" && attribute_depth_ > 0) --attribute_depth_;
        if (attribute_depth_ == 0) attribute_depth_ = nowhere;
        return;
    }
    if (is_one_of(token, "__attribute__ __attribute _Pragma")) {
        attribute_depth_ = 0;
        return;
    }
    std::size_t partner = nowhere;
    if (is_one_of(token, ") ] }") && !open_brackets_.empty()) {
        partner = open_brackets_.back();
        open_brackets_.pop_back();
        tokens_[partner].partner = size();
    }
    const std::size_t parent = open_brackets_.empty() ? nowhere : open_brackets_.back();
    if (is_one_of(token, "( [ {")) open_brackets_.push_back(size());
    tokens_.push_back({token, region, partner, parent});
}

std::size_t Tokens::after(std::size_t position) const {
    const std::size_t partner = at(position).partner;
    return (partner == nowhere ? position : std::max(position, partner)) + 1;
}

std::size_t Tokens::find(Range range, std::string_view list) const {
    std::size_t position = range.begin;
    while (position < range.end && !is_one_of((*this)[position], list)) position = after(position);
    return std::min(position, range.end);
}

std::vector<Range> Tokens::split_at_commas(Range range) const {
    std::vector<Range> parts;
    for (; range.begin < range.end; range.begin = parts.back().end + 1)
        parts.push_back({range.begin, find(range, ",")});
    return parts;
}

bool Tokens::is_in_one_region(Range range) const {
    for (std::size_t position = range.begin; position < range.end; ++position)
        if (at(position).region != at(range.begin).region) return false;
    return true;
}

const Macro* Tokens::macro(std::string_view name) const {
    const auto found = macros_.find(name);
    return found == macros_.end() ? nullptr : &found->second;
}

}  // namespace anycl::layers::sanitize::opencl_c
