#include "layers/sanitize/source/operand.hpp"

#include "layers/sanitize/source/built_ins.hpp"

namespace anycl::layers::sanitize::opencl_c {
namespace {

constexpr int max_operators_on_a_pointer = 32;

bool is_cast_to_pointer(const Tokens& tokens, std::size_t close) {
    return tokens[close] == ")" && tokens[close - 1] == "*" && tokens.at(close).partner != nowhere;
}

/// Returns whether an operator that follows the token at `position` takes two operands.
bool ends_an_operand(const Tokens& tokens, std::size_t position) {
    const std::string_view token = tokens[position];
    if (token != ")")
        return token == "]" || is_identifier(token) || (token[0] >= '0' && token[0] <= '9');
    // Parentheses around nothing but words may be a cast.
    for (std::size_t at = tokens.at(position).partner + 1; at < position; ++at)
        if (!is_identifier(tokens[at]) && tokens[at] != "*") return true;
    return false;
}

}  // namespace

Operand widen(const Tokens& tokens, const Outline& outline, Range expression, std::size_t position,
              const Type& type) {
    using enum Operand::Kind;
    Operand operand{.range = {position, position + 1}};
    auto& [begin, end] = operand.range;
    Operand::Kind& kind = operand.kind;
    const auto token = [&](std::size_t at) {
        return at >= expression.begin && at < expression.end ? tokens[at] : std::string_view{};
    };
    for (int step = 0; step < max_operators_on_a_pointer; ++step) {
        const std::string_view before = token(begin - 1);
        const std::string_view next = token(end);
        const bool is_built_in_element = !type.base.empty() && !operand.is_cast;
        // Only a macro can stand next to an operand like this.
        if (is_identifier(before) || is_identifier(next)) break;
        if (next == "[") {
            kind = kind == pointer ? element : member;
            end = tokens.after(end);
        } else if (next == "->" && kind != pointer) {
            break;
        } else if (is_one_of(next, ". ->")) {
            const bool follows_number = kind == element && is_one_of(token(end - 2), ". ->");
            const bool is_number = is_built_in_element || follows_number ||
                                   outline.is_arithmetic_member(token(end + 1));
            // A subscript on a member may lead to other memory.
            if (kind == member && token(end - 1) == "]") break;
            kind = is_number ? element : member;
            end += 2;
        } else if (before == "(" && next == ")" && !is_identifier(token(begin - 2))) {
            --begin;
            ++end;
        } else if (kind != pointer) {
            if (before == "*" && is_one_of(next, assignments)) break;
            const bool has_left_side = begin - 1 > expression.begin;
            if (before != "&" || (has_left_side && ends_an_operand(tokens, begin - 2)))
                return operand;
            if (kind == member) break;
            kind = pointer;
            operand.takes_address = true;
            --begin;
        } else if (is_one_of(next, "++ --")) {
            ++end;
        } else if (is_one_of(before, "* ++ --")) {
            if (before == "*") kind = element;
            --begin;
        } else if (before == ")" && is_cast_to_pointer(tokens, begin - 1)) {
            operand.is_cast = true;
            begin = tokens.at(begin - 1).partner;
        } else if (is_one_of(next, "+ -") && (before.empty() || is_one_of(before, "( , ="))) {
            end = tokens.find({end, expression.end}, ") ] } , ? : < > <= >= == != && || & | ^");
        } else {
            return operand;
        }
    }
    kind = unknown;
    return operand;
}

}  // namespace anycl::layers::sanitize::opencl_c
