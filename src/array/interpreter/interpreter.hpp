// Launches interpreter.cl, the one kernel that can compute most expression graphs. It spares small
// work the wait for a special kernel.
#pragma once

#include <span>
#include <string_view>

#include "array/codegen/strided_indexer.hpp"
#include "array/interpreter/bytecode.hpp"

namespace anycl::engine {

/// Returns the work of one launch, as DeviceState::program_if_ready() counts it.
std::int64_t interpreter_work(const Bytecode& bytecode, std::int64_t elements,
                              const DeviceTraits& traits);

/// Computes a graph from the arguments of launch_expression(). Returns false, having launched
/// nothing, if the layout does not fit the kernel's arguments or the kernel cannot be built. A
/// trace shows the launch under the `label`, which is the name of the graph's special kernel.
bool interpret(const Bytecode& bytecode, const Placement& placement,
               std::span<const KernelArg> args, std::string_view label = {});

}  // namespace anycl::engine
