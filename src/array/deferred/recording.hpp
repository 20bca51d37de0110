// Turns calls into pending ops. Each function declines work that cannot wait, and its caller then
// launches that work at once.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "array/deferred/pending_op.hpp"

namespace anycl::engine {

/// One node of a typed graph, with all that a kernel needs to compute it.
struct Expression {
    std::span<const Node> nodes;
    NodeId result;
    /// There is one for each array or scalar node, in their order. Each has its node's type.
    std::span<const Operand> inputs;
    /// These are circular shifts of the first input, as KernelArg has them.
    const Dims* shifts = nullptr;
};

/// Returns an array of this layout that the expression will fill. The strides leave no gaps.
std::optional<Array> defer_result(const Expression& expression, const Placement& placement,
                                  const Shape& shape, const Strides& strides);
/// Defers a write to an array, which the expression's inputs may overlap.
bool defer_store(const Expression& expression, const Array& target, const Placement& placement);
/// Returns an array in C order that the reduction of `operand` will fill.
std::optional<Array> defer_reduction(const Array& operand,
                                     std::unique_ptr<const PendingReduction> reduction,
                                     const Shape& shape, DType dtype);

}  // namespace anycl::engine
