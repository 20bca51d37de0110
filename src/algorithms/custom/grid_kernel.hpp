// Runs an elementwise kernel in PyOpenCL's grid-stride loop and launch sizes, for code that can
// tell the difference.
#pragma once

#include <string_view>

#include "algorithms/custom/custom_call.hpp"

namespace anycl::engine {

/// Work-item `k` of `gsize` takes the `k`th value of `i`, and every `gsize`th after it.
class GridKernel {
public:
    GridKernel(const Signature& signature, std::string_view statements, const LoopCode& loop,
               const BuildEnvironment& environment);

    std::shared_ptr<const Command> run(const BoundCall& bound, const CustomCall& call) const;

private:
    /// These serve calls without a range and with one. Each has one snippet, which is the whole
    /// kernel.
    KernelSpec counting_;
    KernelSpec ranged_;
    /// A `return` would skip a work-item's later elements, so with one each work-item gets a single
    /// element.
    bool may_return_;
};

}  // namespace anycl::engine
