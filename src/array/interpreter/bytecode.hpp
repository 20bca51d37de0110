// Translates an expression graph into the interpreter's instructions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "array/expression/graph.hpp"

namespace anycl::engine {

/// The interpreter's kernel has this many pointer parameters, for inputs and outputs together.
inline constexpr std::size_t max_interpreted_arrays = 24;

/// Arrays and scalars are numbered apart, in the order of the graph's arguments.
struct Bytecode {
    /// All loads precede all stores, because an output may be the same view as an input.
    std::vector<std::uint32_t> instructions;
    std::size_t output_count = 0;
    /// The sum of the instructions' costs.
    std::int64_t cost = 0;
};

/// Returns nothing if the interpreter lacks an instruction for the graph, or has too few registers
/// or parameters.
std::optional<Bytecode> bytecode_for(std::span<const Node> nodes, std::span<const NodeId> outputs);

}  // namespace anycl::engine
