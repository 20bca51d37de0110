// Keeps the variables and the findings of a walk.
#include "layers/sanitize/source/walk.hpp"

#include <algorithm>
#include <utility>

namespace anycl::layers::sanitize::opencl_c {

std::vector<ParameterUse> Walk::through(const Function& kernel) {
    std::vector<Variable> arguments;
    for (const Declaration& parameter : kernel.parameters) {
        Variable& argument = arguments.emplace_back();
        argument.origin.parameters[findings_.size()] = !parameter.type.reaches_memory();
        // A type that is not known may hide a pointer.
        if (parameter.type.reaches_memory() || parameter.type.has_unknown_word)
            argument.target = findings_.size();
        findings_.push_back({.type = parameter.type});
    }
    enter(kernel, arguments);

    std::vector<ParameterUse> uses;
    for (const Findings& found : findings_) {
        ParameterUse use{.name = std::string(tokens_[kernel.parameters[uses.size()].name])};
        use.is_in_condition =
            !found.type.reaches_memory() && (is_lost_ || in_conditions_[uses.size()]);
        if (found.type.reaches_memory()) {
            use.takes_memory = Certainty::surely;
        } else if (!found.type.has_unknown_word) {
            use.takes_memory = Certainty::never;
        }
        if (found.type.stars == 1 && !found.type.has_unknown_word)
            use.pointee_size = size_of_type(found.type.base);
        if (!is_lost_) {
            use.reads = found.access.reads;
            use.writes = found.access.writes;
            use.reads_first = found.reads_first;
            const bool is_elementwise = !found.has_other_index && !found.indices.empty() &&
                                        std::ranges::all_of(found.indices, [](auto* index) {
                                            return !index || index->is_global_id;
                                        });
            if (is_elementwise) use.element_size = use.pointee_size;
        }
        if (found.type.forbids_reads) use.reads = Certainty::never;
        if (found.type.forbids_writes) use.writes = Certainty::never;
        uses.push_back(std::move(use));
    }
    return uses;
}

void Walk::enter(const Function& function, const std::vector<Variable>& arguments) {
    const std::size_t region = tokens_.at(function.body.begin).region;
    if (!spend(function.body.end - function.body.begin)) return;
    for (std::size_t at = function.body.begin; at < function.body.end; ++at) {
        const Token token = tokens_.at(at);
        // An #include, or brackets that depend on an #if, hide the shape of the function.
        is_lost_ |= token.text == "#" ||
                    (token.partner != nowhere && tokens_.at(token.partner).region != token.region);
    }
    Frame caller = std::exchange(frame_, {.region = region, .depth = frame_.depth + 1});
    for (std::size_t index = 0; index < arguments.size(); ++index)
        declare(function.parameters[index], arguments[index]);
    statement(function.body);
    frame_ = std::move(caller);
}

bool Walk::spend(std::size_t steps) {
    steps_ += steps;
    is_lost_ |= steps_ > max_steps || nesting_ > max_nesting;
    return !is_lost_;
}

bool Walk::is_sure(std::size_t position) const {
    return !block_.is_doubtful && !frame_.may_have_returned && !frame_.may_have_left_loop &&
           tokens_.at(position).region == frame_.region;
}

Variable* Walk::variable(std::string_view name) {
    if (!is_identifier(name) || !spend(1 + frame_.scope.size() / 16)) return nullptr;
    for (std::size_t index = frame_.scope.size(); index-- > 0;)
        if (frame_.scope[index].first == name) return frame_.scope[index].second;
    return nullptr;
}

Variable* Walk::variable_at(std::size_t position) {
    return is_one_of(tokens_[position - 1], ". ->") ? nullptr : variable(tokens_[position]);
}

Variable& Walk::declare(const Declaration& declaration, Variable value) {
    value.type = declaration.type;
    frame_.scope.emplace_back(tokens_[declaration.name], &variables_.emplace_back(value));
    return variables_.back();
}

void Walk::note(std::size_t target, Access access) {
    Findings& found = findings_[target];
    if (found.type.forbids_writes) access.writes = Certainty::never;
    if (access.reads == Certainty::surely && found.access.writes == Certainty::never &&
        !found.reads_first) {
        found.reads_first = true;
        found.block_of_load = block_.number;
        found.loop_of_load = block_.outermost_loop;
    }
    // In a forward substitution, the first round skips the load and goes on to the store.
    if (access.writes != Certainty::never && found.loop_of_load != nowhere &&
        found.loop_of_load == block_.outermost_loop && !is_block_open_[found.block_of_load])
        found.reads_first = false;
    found.access.reads = std::max(found.access.reads, access.reads);
    found.access.writes = std::max(found.access.writes, access.writes);
}

void Walk::lose_track_of(Variable& lost, bool is_assigned) {
    lost.is_global_id = false;
    lost.origin.has_data |= is_assigned;
    lost.may_point_elsewhere = true;
    if (lost.target == nowhere) return;
    note(lost.target, {Certainty::maybe, Certainty::maybe});
    findings_[lost.target].has_other_index = true;
}

Origin Walk::origin_of(Range range, bool is_condition) {
    Origin origin{.has_id = true};
    bool term_has_id = false;
    bool term_compares = false;
    if (!spend(range.end - std::min(range.begin, range.end))) return origin;
    for (std::size_t at = range.begin; at < range.end; ++at) {
        const std::string_view token = tokens_[at];
        if (is_one_of(token, "&& || ?") || (term_compares && is_one_of(token, "& | * ,"))) {
            // The * in `i < rows * columns` does not join two comparisons.
            if (token == "*" && tokens_[at - 1] != ")") continue;
            origin.has_id &= std::exchange(term_has_id, false);
            term_compares = false;
        } else if (Variable* value = variable_at(at)) {
            term_has_id |= value->origin.has_id;
            origin.has_data |= value->origin.has_data || value->type.reaches_memory();
            origin.parameters |= value->origin.parameters;
            value->is_in_condition |= is_condition;
        } else if (token == "sizeof" || token.starts_with("get_image_")) {
            at = tokens_.after(at + 1) - 1;
        } else if (const Macro* macro = tokens_.macro(token)) {
            origin.has_data |= tokens_[at + 1] == "(" || !spend(macro->body.size()) ||
                               std::ranges::any_of(macro->body, [this](auto part) {
                                   return is_one_of(part, "&& || ? [") || variable(part);
                               });
        } else {
            term_has_id |= is_work_item_id(token);
            term_compares |= is_one_of(token, "< > <= >= == !=");
            origin.has_data |= token == "[" || outline_.defines(token) ||
                               (tokens_[at + 1] == "(" && may_be_macro(token));
        }
    }
    origin.has_id &= term_has_id;
    origin.has_data |= !tokens_.is_in_one_region(range);
    if (is_condition) in_conditions_ |= origin.parameters;
    return origin;
}

bool Walk::is_global_id(Range range) const {
    std::size_t at = range.begin;
    if (tokens_[at] == "(" && is_one_of(tokens_[at + 1], index_types) && tokens_[at + 2] == ")")
        at += 3;
    return at + 4 == range.end && tokens_[at] == "get_global_id" && !tokens_.macro(tokens_[at]) &&
           is_one_of(tokens_[at + 2], "0 0u 0U");
}

}  // namespace anycl::layers::sanitize::opencl_c
