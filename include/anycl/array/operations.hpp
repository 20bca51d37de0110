// Elementwise operations, with NumPy's broadcasting, promotion and answers.
#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <type_traits>

#include <anycl/array/array.hpp>
#include <anycl/array/typed.hpp>

namespace anycl {

/// Applies an operation to operands of which at least one is an array.
Array evaluate(Operation operation, std::span<const Operand> operands);
/// Stores the result in `out`, which may overlap the operands. The type of `out` must be of the
/// result's kind or a higher one.
void evaluate(Operation operation, std::span<const Operand> operands, const Array& out);

Array where(const Operand& condition, const Operand& if_true, const Operand& if_false);
/// Limits the values to the bounds, of which one may be absent. A plain integer is ignored if it is
/// a lower bound below the minimum of the array's type, or an upper bound above its maximum.
Array clip(const Operand& values, const Operand& lowest, const Operand& highest);
Array clip(const Operand& values, const Operand& lowest, std::nullopt_t);
Array clip(const Operand& values, std::nullopt_t, const Operand& highest);

/// A value inside a function that fuse() traces.
class Expr;
/// This is its former name.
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
    return engine::as_typed<engine::static_result<What, Operands...>()>(
        evaluate(What, std::span<const Element>(list)));
}

template <typename Condition, typename IfTrue, typename IfFalse>
    requires ArrayOperands<Condition, IfTrue, IfFalse> &&
             engine::HaveStaticTypes<Condition, IfTrue, IfFalse>
auto where(const Condition& condition, const IfTrue& if_true, const IfFalse& if_false) {
    return engine::as_typed<engine::static_common<IfTrue, IfFalse>()>(
        where(Operand(condition), Operand(if_true), Operand(if_false)));
}

template <typename... Operands>
    requires(sizeof...(Operands) == 3) && ArrayOperands<Operands...> &&
            engine::HaveStaticTypes<Operands...>
auto clip(const Operands&... operands) {
    return engine::as_typed<engine::static_common<Operands...>()>(clip(Operand(operands)...));
}

// Each operation is also a function under its own name, as in sqrt(x) or maximum(x, 0).
#define ANYCL_OPERATION(name, count, ...)                                   \
    template <typename... Operands>                                         \
        requires(sizeof...(Operands) == count &&                            \
                 (ArrayOperands<Operands...> || ExprOperands<Operands...>)) \
    auto name(const Operands&... operands) {                                \
        return evaluate<Operation::name>(operands...);                      \
    }
#include <anycl/detail/operations.def>

/// This is absolute() under the name that C++ has for it.
template <typename Value>
    requires ArrayOperands<Value> || ExprOperands<Value>
auto abs(const Value& value) {
    return absolute(value);
}

/// This is power() under the name that C++ has for it.
template <typename Base, typename Exponent>
    requires ArrayOperands<Base, Exponent> || ExprOperands<Base, Exponent>
auto pow(const Base& base, const Exponent& exponent) {
    return power(base, exponent);
}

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
