// Turns a function of arrays into one kernel.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

namespace anycl {

namespace engine {
struct Node;
class Fusion;
}  // namespace engine

/// Stands for an argument, or for what was computed from it, while a function is traced.
/// It takes the operators and the elementwise functions of an Array.
class Term {
public:
    template <typename Number>
        requires std::convertible_to<Number, Scalar>
    Term(const Number& number) : Term(constant(number)) {}
    explicit Term(std::shared_ptr<const engine::Node> node) : node_(std::move(node)) {}
    static Term argument(std::size_t position);

    Term astype(DType dtype) const;
    const std::shared_ptr<const engine::Node>& node() const { return node_; }

private:
    static Term constant(const Scalar& number);

    std::shared_ptr<const engine::Node> node_;
};

Term evaluate(Operation operation, std::span<const Term> operands);
Term where(const Term& condition, const Term& if_true, const Term& if_false);

// A reduction must be the function's last step, and its only result.
Term sum(const Term& term, const Over& over = {});
Term prod(const Term& term, const Over& over = {});
Term min(const Term& term, const Over& over = {});
Term max(const Term& term, const Over& over = {});
Term argmin(const Term& term, const Over& over = {});
Term argmax(const Term& term, const Over& over = {});
Term any(const Term& term, const Over& over = {});
Term all(const Term& term, const Over& over = {});
Term mean(const Term& term, const Over& over = {});

/// A traced function. It takes arrays of any types and shapes, and numbers.
class Fused {
public:
    /// All results have the shape that the arguments in use broadcast to.
    Fused(std::vector<Term> results, std::size_t arguments);

    /// The first result.
    template <typename... Operands>
    Array operator()(const Operands&... operands) const {
        return run(std::array<Operand, sizeof...(Operands)>{Operand(operands)...}).front();
    }
    std::vector<Array> run(std::span<const Operand> operands) const;

private:
    std::shared_ptr<engine::Fusion> fusion_;
};

/// `fuse([](auto x, auto y) { return sqrt(x * x + y * y); })`. The function is called once, here,
/// with Terms, and returns a Term or a vector of them.
template <std::size_t Arguments = 1, typename Function>
Fused fuse(const Function& function) {
    static_assert(Arguments <= 32, "the function must take between 1 and 32 Terms");
    return [&]<std::size_t... Position>(std::index_sequence<Position...>) {
        if constexpr (requires { function(Term::argument(Position)...); }) {
            return Fused({function(Term::argument(Position)...)}, Arguments);
        } else {
            return fuse<Arguments + 1>(function);
        }
    }(std::make_index_sequence<Arguments>());
}

}  // namespace anycl
