// Launches the reduction of a kernel spec, for built-in and user-defined reductions alike.
#pragma once

#include <span>
#include <string>

#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// The OpenCL C that a kernel spec needs for reduce(). Combining must be associative and
/// commutative.
struct Reduction {
    /// The type of a partial result, in a kernel.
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

struct ReduceCall {
    /// The arrays broadcast to this shape. The output has one element along each of the `axes`.
    const Shape& shape;
    AxisSet axes;
    /// The size of Reduction::total.
    std::int64_t accumulator_size;
    /// Whether `i` must count in C order.
    bool keeps_order = false;
    std::span<const Event> after = {};
    /// If this is set, the program is stored there, and nothing is launched.
    std::shared_ptr<const CompiledProgram>* build_only = nullptr;
};

/// Returns the last command, or null if the output is empty.
std::shared_ptr<const Command> reduce(const KernelSpec& spec, const Placement& placement,
                                      std::span<const KernelArg> args, const ReduceCall& call);

}  // namespace anycl::engine
