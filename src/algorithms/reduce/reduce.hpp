// Launches the reduction of a kernel spec, for built-in and user-defined reductions alike.
#pragma once

#include <span>
#include <string>

#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// The OpenCL C that a kernel spec needs for reduce(). Combining must be associative and
/// commutative.
struct Reduction {
    /// The type of a mapped element and of a partial result, in a kernel.
    std::string total;
    std::string neutral;
    /// An expression of the partial results `a` and `b`.
    std::string combine;
    /// Statements that set `anycl_result` from the element `i` of `n`.
    std::string map;
    /// Statements that set the kernel spec's output from the whole result `a`.
    std::string finish;

    void add_to(KernelSpec& spec) const;
};

/// What reduce() must know of a built-in reduction, whose order of operations depends only on the
/// shape, the axes, the device and the operand as it is described here.
struct BuiltInReduction {
    /// The operand has these strides and this item size, or would have them if it were stored.
    const Strides& strides;
    std::int64_t item_size;
    /// Whether every order gives the same bits, as for integers and positions.
    bool is_exact;
    /// The number of reductions that share the kernel.
    std::int64_t parts;
    bool finds_position;
    /// The number of nodes in the graph, which is 1 for a stored operand.
    std::int64_t nodes;
    /// Whether a fused kernel may be declined while its work does not repay its build.
    bool may_postpone_build;
};

struct ReduceCall {
    /// The arrays broadcast to this shape. The output has one element along each of the `axes`.
    const Shape& shape;
    AxisSet axes;
    /// The size of a partial result, or an upper bound of it.
    std::int64_t accumulator_size;
    /// Whether `i` must count in C order.
    bool keeps_order = false;
    std::span<const Event> after = {};
    /// If this is set, the program is stored there, and nothing is launched.
    std::shared_ptr<const CompiledProgram>* build_only = nullptr;
    /// This is null for a user's reduction, whose order follows the layout of its arrays.
    const BuiltInReduction* built_in = nullptr;
};

/// Returns false, having launched nothing, if the kernel of a fused built-in reduction cannot keep
/// the order of the plain one, or if its build is postponed.
bool reduce(const KernelSpec& spec, const Placement& placement, std::span<const KernelArg> args,
            const ReduceCall& call);

}  // namespace anycl::engine
