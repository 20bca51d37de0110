// The record that fuse() makes of a function's calls.
//
// A function is traced once, before any types are known. So a trace has no rules of its own: each
// step names a member of ExprGraph, which is called when the arguments are there.
#pragma once

#include <memory>
#include <vector>

#include <anycl/array/fuse.hpp>

#include "algorithms/reduce/typed_reduction.hpp"

namespace anycl::engine {

struct TraceStep {
    enum class Kind { argument, constant, apply, astype, where, clip, reduce };

    Kind kind;
    /// A bound of `clip` that is absent is null.
    std::vector<std::shared_ptr<const TraceStep>> operands = {};

    // Each of these serves one kind.
    std::size_t position = 0;
    Scalar constant = {};
    Operation operation = {};
    DType dtype = {};
    ReduceOp reduce_op = {};
    std::shared_ptr<const ReduceOptions> reduce_options = {};

    /// The length of the longest chain of steps that ends here.
    int depth = 0;
};

/// Records a reduction.
Expr trace_reduction(ReduceOp op, const Expr& expr, const ReduceOptions& options);

/// The steps that some results depend on, in an order in which they can be replayed.
class Trace {
public:
    Trace(std::vector<Expr> results, std::size_t arguments);

    std::size_t arguments() const { return arguments_; }
    /// A graph's operands are the arguments and then these. Equal constants appear once.
    const std::vector<Scalar>& constants() const { return constants_; }
    /// Returns the last step if it is a reduction, or else null.
    const TraceStep* reduction() const;

    /// Makes the calls on a graph. It returns each result, or the operand of the reduction.
    std::vector<ExprGraph::Value> replay(ExprGraph& graph) const;

private:
    struct Call {
        const TraceStep* step;
        /// Positions in `calls_`. For an argument or a constant, the first is that of its operand.
        std::array<std::optional<std::size_t>, 3> operands;
    };
    using Positions = std::unordered_map<const TraceStep*, std::size_t>;

    std::size_t schedule(const TraceStep& step, Positions& scheduled);
    std::size_t position_of(const Scalar& constant);

    std::vector<Expr> results_;
    std::size_t arguments_;
    std::vector<Scalar> constants_;
    std::vector<Call> calls_;
    std::vector<std::size_t> outputs_;
};

}  // namespace anycl::engine
