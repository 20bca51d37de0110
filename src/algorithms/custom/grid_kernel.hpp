// An elementwise kernel in PyOpenCL's own loop and launch, for code that can tell the difference.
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
    /// Without a range, and with one. Their one snippet is the kernel.
    KernelSpec counting_;
    KernelSpec ranged_;
    /// A `return` would skip a work-item's later elements, so then each gets only one.
    bool may_return_;
};

}  // namespace anycl::engine
