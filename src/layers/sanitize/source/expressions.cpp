// Finds the loads, the stores and the calls in an expression.
#include <algorithm>
#include <set>

#include "layers/sanitize/source/walk.hpp"

namespace anycl::layers::sanitize::opencl_c {

void Walk::expression(Range range, bool is_statement, Variable* receiver) {
    Expression within{.range = range, .is_statement = is_statement, .receiver = receiver};
    if (!tokens_.is_in_one_region(range)) within.opaque_until = range.end;
    const auto finish_stores = [&](std::size_t position) {
        spend(within.stores.size());
        std::erase_if(within.stores, [&](const Store& store) {
            if (store.due <= position) note(store.target, {.writes = store.certainty});
            return store.due <= position;
        });
    };
    for (std::size_t at = range.begin; at < range.end && spend(1); ++at) {
        finish_stores(at);
        const Token token = tokens_.at(at);
        const std::size_t group_end = std::min(tokens_.at(token.parent).partner, range.end);
        if (is_one_of(token.text, "&& || ?")) {
            within.doubtful_until = std::max(within.doubtful_until, group_end);
            if (token.text == "?") {
                const Range left{std::max(token.parent + 1, range.begin), at};
                const std::size_t assignment = tokens_.find(left, assignments);
                spend(at - left.begin);
                origin_of({assignment < at ? assignment + 1 : left.begin, at}, true);
            }
        } else if (token.text == ";" || is_one_of(token.text, control_words)) {
            is_lost_ |= at >= within.opaque_until;
            frame_.may_have_returned = true;
        } else if (is_one_of(token.text, "sizeof vec_step typeof __typeof__ __alignof__")) {
            if (tokens_[at + 1] == "(") {
                at = tokens_.after(at + 1) - 1;
            } else {
                within.opaque_until = std::max(within.opaque_until, group_end);
            }
        } else if (token.text == ")" && !within.arguments.empty()) {
            call(within, token.partner);
        } else if (tokens_.macro(token.text) ||
                   (!is_one_of(tokens_[at - 1], ". ->") && may_be_macro(token.text))) {
            macro_use(within, at);
        } else if (Variable* used = variable_at(at)) {
            if (used->target != nowhere && used->type.reaches_memory()) {
                pointer_use(within, at, *used);
            } else {
                value_use(within, at, *used);
            }
        }
    }
    finish_stores(nowhere);
    for (auto& [position, unclaimed] : within.arguments) lose_track_of(unclaimed);
}

bool Walk::may_be_macro(std::string_view name) {
    return is_one_of(name, "asm __asm __asm__") ||
           (tokens_.has_include() && is_identifier(name) && !variable(name) &&
            !outline_.defines(name) && !is_built_in(name));
}

void Walk::macro_use(Expression& within, std::size_t position) {
    const bool starts_statement = within.is_statement && position == within.range.begin;
    bool is_unseen = false;
    bool names_anything = false;
    bool assigns = false;
    int open_brackets = 0;
    std::vector<Variable*> named;
    std::set<std::string_view> expanded;
    for (std::vector<std::string_view> words{tokens_[position]}; !words.empty() && spend(1);) {
        const std::string_view word = words.back();
        words.pop_back();
        if (Variable* value = variable(word)) named.push_back(value);
        if (const Macro* macro = tokens_.macro(word)) {
            if (expanded.insert(word).second)
                words.insert(words.end(), macro->body.begin(), macro->body.end());
            continue;
        }
        is_unseen |= may_be_macro(word);
        names_anything |= word == "##";
        assigns |= is_one_of(word, assignments) || is_one_of(word, "++ -- &");
        open_brackets += int{is_one_of(word, "( [ {")} - int{is_one_of(word, ") ] }")};
        if (is_one_of(word, control_words)) frame_.may_have_returned = true;
        if (is_one_of(word, "&& || ? sizeof")) within.doubtful_until = within.range.end;
    }
    is_lost_ |= open_brackets != 0;
    if (is_unseen && starts_statement) frame_.may_have_returned = names_anything = true;
    for (Variable* value : named) lose_track_of(*value, assigns);
    if ((is_unseen || names_anything) && spend(frame_.scope.size())) {
        for (const auto& [name, value] : frame_.scope) {
            if (names_anything) lose_track_of(*value, assigns);
            if (value->target == nowhere) continue;
            // What a header defines may name any pointer, but hardly one that it must not change.
            const bool is_const = findings_[value->target].type.is_const;
            note(value->target, {Certainty::maybe, is_const ? Certainty::never : Certainty::maybe});
            findings_[value->target].has_other_index = true;
        }
    }
    std::size_t end = position + 1;
    while (tokens_[end] == "(") end = tokens_.after(end);
    // After `VECTOR(float, 4)`, a name is being declared.
    if (Variable* declared = variable(tokens_[end + (tokens_[end] == "*" && starts_statement)]))
        lose_track_of(*declared);
    within.opaque_until = std::max(within.opaque_until, end);
    within.macro_assigns |= assigns || is_unseen;
}

void Walk::value_use(const Expression& within, std::size_t position, Variable& value) {
    Range operand{position, position + 1};
    while (tokens_[operand.begin - 1] == "(" && tokens_[operand.end] == ")" &&
           operand.begin > within.range.begin && !is_identifier(tokens_[operand.begin - 2]))
        operand = {operand.begin - 1, operand.end + 1};
    while (is_one_of(tokens_[operand.end], ". ["))
        operand.end = tokens_.after(operand.end) + (tokens_[operand.end] == "." ? 1 : 0);
    const std::string_view before = tokens_[operand.begin - 1];
    const std::string_view next = tokens_[operand.end];

    if (position < within.opaque_until || value.target != nowhere)
        lose_track_of(value, position < within.opaque_until && within.macro_assigns);
    if (before == "&") lose_track_of(value, is_one_of(tokens_[operand.begin - 2], "( , = )"));
    if (is_one_of(before, "++ --") || is_one_of(next, "++ --")) value.is_global_id = false;
    if (!is_one_of(next, assignments)) return;
    const Range right{operand.end + 1, tokens_.find({operand.end, within.range.end}, ", ) ]")};
    const Origin origin = origin_of(right, value.is_in_condition);
    value.is_global_id = false;
    value.origin.has_id = origin.has_id || (next != "=" && value.origin.has_id);
    value.origin.has_data |= origin.has_data || !is_sure(position);
    value.origin.parameters |= origin.parameters;
}

std::optional<Access> Walk::element_access(const Operand& operand, const Expression& within,
                                           const Type& type) const {
    using enum Certainty;
    const auto [begin, end] = operand.range;
    const std::string_view next = end < within.range.end ? tokens_[end] : "";
    const bool is_updated = is_one_of(next, assignments) || is_one_of(next, "++ --") ||
                            is_one_of(tokens_[begin - 1], "++ --");
    const bool may_be_array = type.base.empty() || operand.is_cast;
    if (operand.kind == Operand::Kind::member || (may_be_array && outline_.has_array_typedef())) {
        // Only an assignment to the member itself proves that it is no array.
        if (!is_updated || tokens_[end - 1] == "]") return std::nullopt;
    }
    if (is_updated) return Access{next == "=" ? never : surely, surely};
    const bool may_decay = type.base.empty() && tokens_.has_include() && !type.is_const;
    return Access{surely, may_decay ? maybe : never};
}

void Walk::pointer_use(Expression& within, std::size_t position, Variable& pointer) {
    using Kind = Operand::Kind;
    const Operand operand = widen(tokens_, outline_, within.range, position, pointer.type);
    const auto [begin, end] = operand.range;
    spend(end - begin);
    const bool is_certain = is_sure(position) && !block_.is_way_out &&
                            position >= within.doubtful_until && !pointer.may_point_elsewhere;
    Findings& found = findings_[pointer.target];
    const bool is_opaque = position < within.opaque_until;

    const Range index = tokens_.inside(position + 1);
    const Variable* index_variable =
        index.end == index.begin + 1 ? variable_at(index.begin) : nullptr;
    found.indices.push_back(index_variable);
    found.has_other_index |= tokens_[position + 1] != "[" || pointer.is_alias || is_opaque ||
                             operand.kind != Kind::element || operand.is_cast ||
                             operand.takes_address || !(index_variable || is_global_id(index));

    std::optional<Access> access;
    std::size_t due = tokens_.find({end, within.range.end}, ", ) ] } && || ? :");
    if (is_opaque || operand.kind == Kind::unknown || pointer.type.stars > 1) {
        if (operand.kind == Kind::element && pointer.type.is_const && !operand.is_cast)
            access = Access{.reads = Certainty::maybe};
    } else if (operand.kind != Kind::pointer) {
        access = element_access(operand, within, pointer.type);
        if (is_one_of(tokens_[end], assignments))
            due = tokens_.find({end, within.range.end}, ", ) ] } :");
    } else {
        const Variable alias{.target = pointer.target,
                             .is_alias = true,
                             .may_point_elsewhere = pointer.may_point_elsewhere};
        const std::size_t open = tokens_.at(begin).parent;
        if (operand.range == within.range && within.receiver) {
            *within.receiver = alias;
            return;
        }
        if (tokens_[open] == "(" && open > within.range.begin &&
            is_one_of(tokens_[begin - 1], "( ,") && is_one_of(tokens_[end], ", )")) {
            if (outline_.defines(tokens_[open - 1])) {
                within.arguments.emplace(begin, alias).first->second.may_point_elsewhere |=
                    !is_certain;
                return;
            }
            spend(begin - open);
            access =
                access_by(tokens_[open - 1], tokens_.split_at_commas({open + 1, begin}).size());
            due = tokens_.at(open).partner;
        } else if (within.is_statement && open == tokens_.at(within.range.begin).parent &&
                   (begin == within.range.begin || tokens_[begin - 1] == ",") &&
                   (end == within.range.end || is_one_of(tokens_[end], "+= -= ,"))) {
            return;  // A step such as `p += n` or `++p` stays in the same memory.
        }
    }
    spend(due - std::min(due, end));
    if (!access) {
        lose_track_of(pointer);
        return;
    }
    const Certainty most = is_certain ? Certainty::surely : Certainty::maybe;
    note(pointer.target, {.reads = std::min(access->reads, most)});
    if (access->writes != Certainty::never)
        within.stores.push_back({due, pointer.target, std::min(access->writes, most)});
}

void Walk::call(Expression& within, std::size_t open) {
    // Pointers that are not claimed here are given up.
    const auto passed = within.arguments.upper_bound(open);
    if (passed == within.arguments.end() || !spend(steps_of_a_call)) return;
    const auto function = outline_.function(tokens_[open - 1]);
    const std::vector<Range> parts = tokens_.split_at_commas(tokens_.inside(open));
    const std::size_t region = function ? tokens_.at(function->body.begin).region : 0;
    const bool may_be_another = region != 0 && region != frame_.region;
    if (function && function->parameters.size() == parts.size() && frame_.depth < max_call_depth &&
        !(may_be_another && tokens_.has_include())) {
        std::vector<Variable> arguments;
        for (const Range part : parts) {
            const auto pointer = within.arguments.extract(part.begin);
            arguments.push_back(pointer ? pointer.mapped() : Variable{.origin = origin_of(part)});
        }
        const Block caller = block_;
        block_.is_doubtful |= may_be_another;
        block_.is_guarded = block_.is_switch = false;
        enter(*function, arguments);
        block_ = caller;
    }
    for (const Range part : parts)
        if (auto pointer = within.arguments.extract(part.begin)) lose_track_of(pointer.mapped());
}

}  // namespace anycl::layers::sanitize::opencl_c
