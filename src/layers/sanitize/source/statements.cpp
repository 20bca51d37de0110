// Follows the flow of control. Each function returns the position after the statement it walked.
#include <algorithm>
#include <utility>

#include "layers/sanitize/source/walk.hpp"

namespace anycl::layers::sanitize::opencl_c {

std::size_t Walk::statement(Range range) {
    if (range.begin >= range.end || !spend(1)) return range.end;
    const std::string_view word = tokens_[range.begin];
    std::size_t next = tokens_.after(range.begin);
    ++nesting_;
    if (word == "{") {
        const std::size_t visible = frame_.scope.size();
        for (Range rest = tokens_.inside(range.begin); rest.begin < rest.end;)
            rest.begin = statement(rest);
        frame_.scope.resize(visible);
    } else if (word == "if") {
        next = if_statement(range);
    } else if (is_one_of(word, "for while do")) {
        next = loop(range);
    } else if (word == "switch") {
        expression(tokens_.inside(next));
        origin_of(tokens_.inside(next), true);
        Block cases = block_;
        cases.is_doubtful = cases.is_switch = true;
        next = branch({tokens_.after(next), range.end}, cases);
    } else if (is_one_of(word, "return break continue goto")) {
        next = jump(range);
    } else if (is_one_of(word, "case default") || tokens_[next] == ":") {
        next = std::min(tokens_.find(range, ":") + 1, range.end);
        if (!is_one_of(tokens_[next], "case default")) next = statement({next, range.end});
    } else {
        next = simple_statement(range);
    }
    --nesting_;
    return next;
}

std::size_t Walk::branch(Range range, Block block) {
    // If an #if removes the statement, the next one takes its place under the condition.
    frame_.may_have_returned |= !tokens_.is_in_one_region({range.begin - 1, range.begin + 1});
    block.number = is_block_open_.size();
    is_block_open_.push_back(true);
    const Block outer = std::exchange(block_, block);
    const std::size_t next = statement(range);
    is_block_open_[block.number] = false;
    block_ = outer;
    return next;
}

std::size_t Walk::if_statement(Range range) {
    const Range condition = tokens_.inside(range.begin + 1);
    expression(condition);
    const bool is_guard = origin_of(condition, true).is_guard() && is_sure(range.begin);
    const std::size_t body = condition.end + 1;
    const Range statements = tokens_[body] == "{" ? tokens_.inside(body) : Range{body, body + 1};
    const bool returns = tokens_.find(statements, "return") != statements.end;

    Block taken = block_;
    taken.is_doubtful |= !is_guard;
    taken.is_guarded = true;
    taken.is_way_out |= returns;
    const std::size_t next = branch({body, range.end}, taken);
    if (next >= range.end || tokens_[next] != "else") return next;
    // An ordinary launch may have no work-item that fails a bounds guard.
    taken.is_way_out = block_.is_way_out || !returns;
    return branch({next + 1, range.end}, taken);
}

std::size_t Walk::loop(Range range) {
    const std::string_view word = tokens_[range.begin];
    const std::size_t visible = frame_.scope.size();
    const bool may_have_left_outer = frame_.may_have_left_loop;
    Block body = block_;
    body.is_guarded = body.is_switch = false;
    if (body.outermost_loop == nowhere) body.outermost_loop = is_block_open_.size();

    std::size_t next = range.begin + 1;
    Range condition;
    Range last;
    if (word != "do") {
        condition = tokens_.inside(next);
        next = tokens_.after(next);
        if (word == "for") {
            condition.begin = simple_statement(condition);
            last = {tokens_.find(condition, ";") + 1, condition.end};
            condition.end = last.begin - 1;
        }
        expression(condition);
        const Origin origin = origin_of(condition, true);
        const bool tests_flag = tokens_.find(condition, "&& || == ! false") != condition.end ||
                                (tokens_[condition.begin] == "0" && word == "while");
        body.is_doubtful |= origin.has_data || (tests_flag && !origin.has_id);
    }
    next = branch({next, range.end}, body);
    if (word == "do") {
        is_lost_ |= tokens_[next] != "while";
        last = tokens_.inside(next + 1);
        next = last.end + 2;
        origin_of(last, true);
    }
    const Block outer = std::exchange(block_, body);
    expression(last, word == "for");
    block_ = outer;
    frame_.may_have_left_loop = may_have_left_outer;
    frame_.scope.resize(visible);
    return next;
}

std::size_t Walk::jump(Range range) {
    const std::string_view word = tokens_[range.begin];
    const std::size_t end = tokens_.find(range, ";");
    if (word == "return") expression({range.begin + 1, end});
    if (word != "goto" && block_.is_guarded && is_sure(range.begin)) {
        // Other work-items pass the guard, and only the rest of this branch is dead.
        block_.is_doubtful = true;
    } else if (word == "return" || word == "goto") {
        frame_.may_have_returned = true;
    } else if (word == "continue" || !block_.is_switch) {
        frame_.may_have_left_loop = true;
    }
    return end + 1;
}

std::size_t Walk::simple_statement(Range range) {
    // A macro such as UNROLL or FOR_EACH(i) needs no semicolon before the next statement.
    std::size_t end = range.begin;
    while (is_identifier(tokens_[end]) && !is_one_of(tokens_[end], control_words) &&
           end < range.end)
        end = tokens_[end + 1] == "(" ? tokens_.after(end + 1) : end + 1;
    if (end > range.begin && (tokens_[end] == "{" || is_one_of(tokens_[end], control_words))) {
        expression({range.begin, end}, true);
        return statement({end, range.end});
    }

    end = tokens_.find(range, ";");
    const std::vector<Range> parts = tokens_.split_at_commas({range.begin, end});
    const auto first = parts.empty() || variable(tokens_[range.begin])
                           ? std::nullopt
                           : read_declaration(tokens_, parts[0]);
    if (!first || !tokens_.is_in_one_region({range.begin, end})) {
        // Declarators such as `float (*p)[4]` look like accesses.
        is_lost_ |=
            tokens_[tokens_.find({range.begin, end}, "( =")] == "(" &&
            (is_qualifier(tokens_[range.begin]) || is_arithmetic_type(tokens_[range.begin]));
        expression({range.begin, end}, true);
        return end + 1;
    }
    for (std::size_t at = range.begin; at <= first->name; ++at)
        if (tokens_.macro(tokens_[at])) expression({at, at + 1});
    local_variable(*first);
    for (std::size_t index = 1; index < parts.size(); ++index) {
        const auto declaration = read_declaration(tokens_, parts[index], &first->type);
        is_lost_ |= !declaration;
        if (declaration) local_variable(*declaration);
    }
    return end + 1;
}

void Walk::local_variable(const Declaration& declaration) {
    const Type& type = declaration.type;
    const bool is_certain = tokens_.at(declaration.name).region == frame_.region;
    Variable* shadowed = variable(tokens_[declaration.name]);
    // What looks like a declaration may be a macro and an assignment, or may be compiled out.
    if (shadowed && (!is_certain || type.base.empty())) lose_track_of(*shadowed);

    Range value = declaration.rest;
    const bool is_initialised = tokens_[value.begin] == "=";
    if (is_initialised) ++value.begin;
    Variable local;
    expression(value, false, is_initialised && type.stars == 1 ? &local : nullptr);
    local.origin = origin_of(value);
    local.origin.has_data |= !is_certain;
    local.may_point_elsewhere |= !is_certain;
    local.is_global_id = is_certain && is_global_id(value) && is_one_of(type.base, index_types) &&
                         !type.has_unknown_word;
    declare(declaration, local);
}

}  // namespace anycl::layers::sanitize::opencl_c
