// Elementwise operations, with NumPy's broadcasting, promotion and answers.
#pragma once

#include <array>
#include <concepts>
#include <span>
#include <type_traits>

#include <anycl/array/array.hpp>

namespace anycl {

enum class Operation : std::uint8_t {
#define ANYCL_OPERATION(name, ...) name,
#include <anycl/detail/operations.def>
};

/// At least one operand is an array.
Array evaluate(Operation operation, std::span<const Operand> operands);
/// Into `out`, which may overlap the operands. Its type must be of the result's kind or a higher.
void evaluate(Operation operation, std::span<const Operand> operands, const Array& out);

Array where(const Operand& condition, const Operand& if_true, const Operand& if_false);
Array clip(const Operand& values, const Operand& lowest, const Operand& highest);

/// A value inside a function that fuse() traces.
class Expr;
/// This is the name that release 0.1 has for it.
using Term = Expr;

template <typename... Operands>
concept ArrayOperands = (std::derived_from<Operands, Array> || ...) &&
                        (std::convertible_to<const Operands&, Operand> && ...);
template <typename... Operands>
concept ExprOperands =
    (std::same_as<Operands, Expr> || ...) && (std::convertible_to<const Operands&, Expr> && ...);

template <typename... Operands>
concept TermOperands = ExprOperands<Operands...>;

template <Operation What, typename... Operands>
    requires ArrayOperands<Operands...> || ExprOperands<Operands...>
auto evaluate(const Operands&... operands) {
    using Element = std::conditional_t<ArrayOperands<Operands...>, Operand, Expr>;
    const std::array<Element, sizeof...(Operands)> list{Element(operands)...};
    return evaluate(What, std::span<const Element>(list));
}

// A function for each operation: sqrt(x), maximum(x, 0).
#define ANYCL_OPERATION(name, count, ...)                                   \
    template <typename... Operands>                                         \
        requires(sizeof...(Operands) == count &&                            \
                 (ArrayOperands<Operands...> || ExprOperands<Operands...>)) \
    auto name(const Operands&... operands) {                                \
        return evaluate<Operation::name>(operands...);                      \
    }
#include <anycl/detail/operations.def>

#define ANYCL_OPERATOR(symbol, name)                                     \
    template <typename Left, typename Right>                             \
        requires ArrayOperands<Left, Right> || ExprOperands<Left, Right> \
    auto operator symbol(const Left& left, const Right& right) {         \
        return evaluate<Operation::name>(left, right);                   \
    }
#define ANYCL_OPERATOR_IN_PLACE(symbol, name)                                   \
    ANYCL_OPERATOR(symbol, name)                                                \
    inline void operator symbol## = (const Array& left, const Operand& right) { \
        evaluate(Operation::name, std::array{Operand(left), right}, left);      \
    }
ANYCL_OPERATOR_IN_PLACE(+, add)
ANYCL_OPERATOR_IN_PLACE(-, subtract)
ANYCL_OPERATOR_IN_PLACE(*, multiply)
ANYCL_OPERATOR_IN_PLACE(/, divide)
ANYCL_OPERATOR_IN_PLACE(%, remainder)
ANYCL_OPERATOR_IN_PLACE(&, bitwise_and)
ANYCL_OPERATOR_IN_PLACE(|, bitwise_or)
ANYCL_OPERATOR_IN_PLACE(^, bitwise_xor)
ANYCL_OPERATOR_IN_PLACE(<<, left_shift)
ANYCL_OPERATOR_IN_PLACE(>>, right_shift)
ANYCL_OPERATOR(==, equal)
ANYCL_OPERATOR(!=, not_equal)
ANYCL_OPERATOR(<, less)
ANYCL_OPERATOR(<=, less_equal)
ANYCL_OPERATOR(>, greater)
ANYCL_OPERATOR(>=, greater_equal)
#undef ANYCL_OPERATOR_IN_PLACE
#undef ANYCL_OPERATOR

template <typename Value>
    requires ArrayOperands<Value> || ExprOperands<Value>
auto operator-(const Value& value) {
    return negative(value);
}

template <typename Value>
    requires ArrayOperands<Value> || ExprOperands<Value>
auto operator~(const Value& value) {
    return invert(value);
}

}  // namespace anycl
