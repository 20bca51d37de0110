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
struct TraceStep;
class Fusion;
}  // namespace engine

/// Stands for an argument, or for what was computed from it, while a function is traced.
/// It takes the operators and the elementwise functions of an Array.
class Expr {
public:
    template <typename Number>
        requires std::convertible_to<Number, Scalar>
    Expr(const Number& number) : Expr(constant(number)) {}
    explicit Expr(std::shared_ptr<const engine::TraceStep> step) : step_(std::move(step)) {}
    static Expr argument(std::size_t position);

    Expr astype(DType dtype) const;
    const std::shared_ptr<const engine::TraceStep>& step() const { return step_; }

private:
    static Expr constant(const Scalar& number);

    std::shared_ptr<const engine::TraceStep> step_;
};

Expr evaluate(Operation operation, std::span<const Expr> operands);
Expr where(const Expr& condition, const Expr& if_true, const Expr& if_false);
Expr clip(const Expr& values, const Expr& lowest, const Expr& highest);
Expr clip(const Expr& values, const Expr& lowest, std::nullopt_t);
Expr clip(const Expr& values, std::nullopt_t, const Expr& highest);

// A reduction must be the function's last step, and its only result. It takes neither `where`
// nor `initial`.
Expr sum(const Expr& expr, const ReduceOptions& options = {});
Expr prod(const Expr& expr, const ReduceOptions& options = {});
Expr min(const Expr& expr, const ReduceOptions& options = {});
Expr max(const Expr& expr, const ReduceOptions& options = {});
Expr argmin(const Expr& expr, const ReduceOptions& options = {});
Expr argmax(const Expr& expr, const ReduceOptions& options = {});
Expr any(const Expr& expr, const ReduceOptions& options = {});
Expr all(const Expr& expr, const ReduceOptions& options = {});
Expr mean(const Expr& expr, const ReduceOptions& options = {});

/// A traced function. It takes arrays of any types and shapes, and numbers.
class Fused {
public:
    /// All results have the shape that the arguments in use broadcast to.
    Fused(std::vector<Expr> results, std::size_t arguments);

    /// Returns the first result.
    template <typename... Operands>
    Array operator()(const Operands&... operands) const {
        return run(std::array<Operand, sizeof...(Operands)>{Operand(operands)...}).front();
    }
    std::vector<Array> run(std::span<const Operand> operands) const;

private:
    std::shared_ptr<engine::Fusion> fusion_;
};

/// Traces a function, as in `fuse([](auto x, auto y) { return sqrt(x * x + y * y); })`. The
/// function is called once, here, with an Expr for each argument, and returns an Expr or a vector
/// of them.
template <std::size_t Arguments = 1, typename Function>
Fused fuse(const Function& function) {
    static_assert(Arguments <= 32, "the function must take 1 to 32 arguments of type Expr");
    return [&]<std::size_t... Position>(std::index_sequence<Position...>) {
        if constexpr (requires { function(Expr::argument(Position)...); }) {
            return Fused({function(Expr::argument(Position)...)}, Arguments);
        } else {
            return fuse<Arguments + 1>(function);
        }
    }(std::make_index_sequence<Arguments>());
}

}  // namespace anycl
