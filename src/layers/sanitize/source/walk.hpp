// Walks a kernel once, in the order of its execution, and notes each use of a parameter.
#pragma once

#include <bitset>
#include <deque>
#include <map>
#include <vector>

#include "layers/sanitize/source/built_ins.hpp"
#include "layers/sanitize/source/declarations.hpp"
#include "layers/sanitize/source/operand.hpp"

namespace anycl::layers::sanitize::opencl_c {

inline constexpr std::size_t max_parameters = 256;

/// Where a value comes from.
struct Origin {
    /// Each operand of its && and || depends on a work-item's id.
    bool has_id = false;
    /// It depends on memory, or on something that is not understood.
    bool has_data = false;
    std::bitset<max_parameters> parameters;

    bool is_guard() const { return has_id && !has_data; }
};

struct Variable {
    Type type;
    Origin origin;
    /// The kernel's parameter whose memory it points to.
    std::size_t target = nowhere;
    bool is_alias = false;
    bool may_point_elsewhere = false;
    /// It has been get_global_id(0) since its declaration.
    bool is_global_id = false;
    bool is_in_condition = false;
};

class Walk {
public:
    Walk(const Tokens& tokens, const Outline& outline) : tokens_(tokens), outline_(outline) {}

    /// Call it once, for a kernel with at most `max_parameters` parameters.
    std::vector<ParameterUse> through(const Function& kernel);

private:
    static constexpr std::size_t max_steps = 2'000'000;
    static constexpr std::size_t steps_of_a_call = 256;
    static constexpr std::size_t max_nesting = 100;
    static constexpr std::size_t max_call_depth = 6;

    struct Findings {
        Type type;
        Access access;
        bool reads_first = false;
        /// The innermost block and the outermost loop around the first load.
        std::size_t block_of_load = 0;
        std::size_t loop_of_load = nowhere;
        bool has_other_index = false;
        std::vector<const Variable*> indices;
    };
    /// What holds up to the end of a branch or a loop.
    struct Block {
        std::size_t number = 0;
        std::size_t outermost_loop = nowhere;
        bool is_doubtful = false;
        bool is_guarded = false;
        /// It ends in `return`, so it may be there for the launches that are not ordinary.
        bool is_way_out = false;
        bool is_switch = false;
    };
    /// What holds up to the end of a function.
    struct Frame {
        std::vector<std::pair<std::string_view, Variable*>> scope;
        std::size_t region = 0;
        std::size_t depth = 0;
        bool may_have_returned = false;
        bool may_have_left_loop = false;
    };
    struct Store {
        std::size_t due = 0;
        std::size_t target = 0;
        Certainty certainty = Certainty::maybe;
    };
    /// What holds up to the end of an expression.
    struct Expression {
        Range range;
        /// Its value is thrown away.
        bool is_statement = false;
        /// It initialises a pointer, which becomes an alias.
        Variable* receiver = nullptr;
        std::size_t doubtful_until = 0;
        /// Up to here, tokens are a macro's arguments, and may mean anything.
        std::size_t opaque_until = 0;
        bool macro_assigns = false;
        /// A store happens only after its right side has been read.
        std::vector<Store> stores;
        /// The pointers among the arguments of calls, by their first token.
        std::map<std::size_t, Variable> arguments;
    };

    // Defined in walk.cpp.
    bool spend(std::size_t steps);
    bool is_sure(std::size_t position) const;
    Variable* variable(std::string_view name);
    Variable* variable_at(std::size_t position);
    Variable& declare(const Declaration& declaration, Variable value);
    void note(std::size_t target, Access access);
    void lose_track_of(Variable& lost, bool is_assigned = true);
    void enter(const Function& function, const std::vector<Variable>& arguments);
    Origin origin_of(Range range, bool is_condition = false);
    bool is_global_id(Range range) const;

    // Defined in statements.cpp.
    std::size_t statement(Range range);
    std::size_t branch(Range range, Block block);
    std::size_t if_statement(Range range);
    std::size_t loop(Range range);
    std::size_t jump(Range range);
    std::size_t simple_statement(Range range);
    void local_variable(const Declaration& declaration);

    // Defined in expressions.cpp.
    void expression(Range range, bool is_statement = false, Variable* receiver = nullptr);
    void macro_use(Expression& within, std::size_t position);
    void value_use(const Expression& within, std::size_t position, Variable& value);
    void pointer_use(Expression& within, std::size_t position, Variable& pointer);
    std::optional<Access> element_access(const Operand& operand, const Expression& within,
                                         const Type& type) const;
    void call(Expression& within, std::size_t open);
    bool may_be_macro(std::string_view name);

    const Tokens& tokens_;
    const Outline& outline_;
    std::vector<Findings> findings_;
    std::bitset<max_parameters> in_conditions_;
    std::deque<Variable> variables_;
    std::vector<bool> is_block_open_{true};
    Block block_;
    Frame frame_;
    std::size_t nesting_ = 0;
    std::size_t steps_ = 0;
    bool is_lost_ = false;
};

}  // namespace anycl::layers::sanitize::opencl_c
