// Computes an expression into an array: later if it can wait, and otherwise at once.
#pragma once

#include "array/deferred/recording.hpp"

namespace anycl::engine {

/// The operands that a graph's kernel takes, in its order and with the scalars converted.
class BoundInputs {
public:
    BoundInputs(std::span<const GraphInput> inputs, std::span<const Operand> operands);

    operator std::span<const Operand>() const { return operands_; }

private:
    SmallList<Operand, max_kernel_args> operands_;
};

/// Returns a new array with the expression's values. The strides leave no gaps.
Array compute(const Expression& expression, const Placement& placement, const Shape& shape,
              const Strides& strides);
/// Sets `target` to the expression's values, which have its type. The inputs may overlap it.
void store(const Expression& expression, const Array& target, const Placement& placement);

/// Computes a value into `out`, to whose type it is cast.
void evaluate_into(const Array& out, ExprGraph& graph, const ExprGraph::Value& value,
                   const Placement& placement);
/// Computes a value into a new array, of the shape that the graph's operands broadcast to.
Array evaluate_to_array(ExprGraph& graph, const ExprGraph::Value& value);

/// Returns a copy in which index i along an axis has the element at (i + shift) mod length.
Array shifted_copy(const Array& array, const Dims& shifts, Order order);

}  // namespace anycl::engine
