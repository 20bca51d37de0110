// The built-in reductions as the last step of an expression graph, in the same kernel.
#pragma once

#include <anycl/array/reductions.hpp>

#include "algorithms/reduce/reduce.hpp"
#include "array/codegen/expr_emitter.hpp"

namespace anycl::engine {

enum class ReduceOp { sum, prod, min, max, argmin, argmax, any, all, mean };

ReduceOp reduce_op_named(std::string_view name);

/// A reduction of values of one type, with the accumulator and the result type that NumPy gives it.
class TypedReduction {
public:
    TypedReduction(ReduceOp op, DType input, std::optional<DType> wanted,
                   const DeviceState& device_state);

    /// Returns the spec of the kernel that reduces a node, from the cache if the structure is
    /// known.
    std::shared_ptr<const KernelSpec> spec_for(const ExprGraph& graph, NodeId node) const;
    /// Launches that kernel on the graph's inputs. A mean divides by the count less `ddof`.
    /// Only the options' `axes` and `keep_dims` are read.
    Array run(const KernelSpec& spec, std::span<const Operand> inputs, const ReduceOptions& options,
              double ddof = 0) const;

private:
    bool finds_position() const { return op_ == ReduceOp::argmin || op_ == ReduceOp::argmax; }
    bool picks_an_element() const {
        return finds_position() || op_ == ReduceOp::min || op_ == ReduceOp::max;
    }
    void describe(KernelSpec& spec, ExprEmitter& emitter, const ExprEmitter::Variable& value) const;
    Reduction position_reduction(KernelSpec& spec, ExprEmitter& emitter,
                                 const std::string& value) const;
    std::string neutral() const;

    ReduceOp op_;
    /// The type of the partial results.
    DType total_;
    DType result_;
};

// These two leave the options' `where` and `initial` to their callers.

Array reduce_expression(ReduceOp op, ExprGraph& graph, const ExprGraph::Value& value,
                        const ReduceOptions& options, double ddof = 0);
Array reduce_array(ReduceOp op, const Array& array, const ReduceOptions& options);

}  // namespace anycl::engine
