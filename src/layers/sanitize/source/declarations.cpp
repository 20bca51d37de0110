#include "layers/sanitize/source/declarations.hpp"

#include "layers/sanitize/source/built_ins.hpp"

namespace anycl::layers::sanitize::opencl_c {
namespace {

constexpr std::size_t max_parameter_list_length = 4096;
constexpr int max_type_macro_depth = 3;
constexpr std::size_t max_type_macro_length = 8;

void add_to_type(Type& type, std::string_view word, const Tokens& tokens, std::size_t position,
                 int depth = 0) {
    if (const Macro* macro = tokens.macro(word)) {
        const bool is_small =
            depth < max_type_macro_depth && macro->body.size() <= max_type_macro_length;
        Type expanded = type;
        if (is_small)
            for (const auto part : macro->body)
                add_to_type(expanded, part, tokens, position, depth + 1);
        if (is_small && macro->certain_from <= position) {
            type = expanded;
        } else {
            type.has_unknown_word = true;
            type.has_comma = expanded.has_comma;
        }
    } else if (is_one_of(word, "* ,")) {
        if (word == "*") ++type.stars;
        type.has_comma |= word == ",";
    } else if (is_qualifier(word)) {
        if (type.stars > 0) return;
        type.is_const |= word == "const";
        type.forbids_reads |= word.ends_with("write_only");
        type.forbids_writes |= word.ends_with("read_only") || word.ends_with("constant");
    } else if (is_arithmetic_type(word) ||
               is_one_of(word,
                         "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t "
                         "image2d_depth_t image2d_array_depth_t image3d_t")) {
        if (type.base.empty() || is_one_of(type.base, "int unsigned signed")) {
            type.base = word;
        } else if (!is_one_of(word, "int unsigned signed")) {
            type.has_unknown_word = true;
        }
    } else {
        type.has_unknown_word = true;
    }
}

bool starts_definition(const Tokens& tokens, std::size_t name) {
    const auto is_name = [&](std::size_t at) {
        return is_identifier(tokens[at]) && !is_one_of(tokens[at], control_words);
    };
    // Brackets that depend on an #if may leave a function seemingly inside another.
    return tokens[name + 1] == "(" && tokens[tokens.after(name + 1)] == "{" && is_name(name) &&
           (tokens.at(name).parent == nowhere || is_name(name - 1));
}

}  // namespace

std::optional<Declaration> read_declaration(const Tokens& tokens, Range range, const Type* first) {
    const std::size_t end = tokens.find(range, "= [");
    if (end < range.begin + (first ? 1 : 2) || !is_identifier(tokens[end - 1])) return std::nullopt;
    if (!first && !is_identifier(tokens[range.begin])) return std::nullopt;
    Declaration declaration{first ? *first : Type{}, end - 1, {end, range.end}};
    declaration.type.stars = 0;
    for (std::size_t at = range.begin; at < declaration.name; ++at) {
        if (tokens[at] != "*" && !is_identifier(tokens[at])) return std::nullopt;
        add_to_type(declaration.type, tokens[at], tokens, at);
    }
    return declaration;
}

Outline::Outline(const Tokens& tokens) : tokens_(tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (starts_definition(tokens, at) && !functions_.emplace(tokens[at], at).second)
            functions_[tokens[at]] = nowhere;
        if (is_one_of(tokens[at], "struct union")) {
            const std::size_t brace = at + (tokens[at + 1] == "{" ? 1 : 2);
            if (tokens[brace] == "{") read_members(tokens.inside(brace));
        }
        if (tokens[at] == "typedef")
            has_array_typedef_ |=
                tokens[tokens.find({at + 1, tokens.size()}, "[ ; typedef")] == "[";
    }
}

void Outline::read_members(Range range) {
    bool is_arithmetic = false;
    for (std::size_t at = range.begin; at < range.end; at = tokens_.after(at)) {
        if (is_arithmetic_type(tokens_[at])) is_arithmetic = true;
        if (is_one_of(tokens_[at], "; *")) is_arithmetic = false;
        if (is_identifier(tokens_[at]) && is_one_of(tokens_[at + 1], "; , ["))
            arithmetic_members_.try_emplace(tokens_[at], true).first->second &=
                is_arithmetic && tokens_[at + 1] != "[";
    }
}

bool Outline::is_arithmetic_member(std::string_view name) const {
    const auto found = arithmetic_members_.find(name);
    return found != arithmetic_members_.end() && found->second;
}

std::optional<Function> Outline::function(std::string_view name) const {
    const auto found = functions_.find(name);
    if (found == functions_.end() || found->second == nowhere || tokens_.macro(name))
        return std::nullopt;
    const std::size_t list = found->second + 1;
    const std::size_t brace = tokens_.after(list);
    if (brace - list > max_parameter_list_length || tokens_.at(brace).partner == nowhere ||
        !tokens_.is_in_one_region({list, brace + 1}))
        return std::nullopt;
    Function function{.body = {brace, tokens_.after(brace)}};
    if (tokens_[list + 1] == "void" && tokens_[list + 2] == ")") return function;
    for (const Range part : tokens_.split_at_commas(tokens_.inside(list))) {
        auto parameter = read_declaration(tokens_, part);
        if (!parameter || parameter->type.has_comma || tokens_.macro(tokens_[parameter->name]))
            return std::nullopt;
        for (std::size_t at = parameter->rest.begin; at < part.end; at = tokens_.after(at))
            ++parameter->type.stars;
        function.parameters.push_back(*parameter);
    }
    return function;
}

}  // namespace anycl::layers::sanitize::opencl_c
