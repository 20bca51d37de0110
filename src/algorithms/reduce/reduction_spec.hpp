// Writes the kernel spec of built-in reductions.
#pragma once

#include "algorithms/reduce/typed_reduction.hpp"

namespace anycl::engine {

/// Returns the type of the argument by which a result is divided, if the kernel takes one.
std::optional<DType> divisor_type_of(const TypedReduction& reduction);

/// Returns the spec of the kernel for launch_reductions(), from the cache if the structure is
/// known. Its parameters are the graph's inputs, and then each output's divisor, if any, and
/// result.
std::shared_ptr<const KernelSpec> reduction_spec(std::span<const Node> nodes,
                                                 std::span<const ReduceOutput> outputs);

}  // namespace anycl::engine
