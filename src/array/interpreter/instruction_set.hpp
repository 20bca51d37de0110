// The instructions of the interpreter, and the OpenCL C that executes them.
//
// The interpreter is a register machine. ExprEmitter writes the code of each instruction, just as
// it writes a node of a special kernel, so both compute the same bits.
#pragma once

#include <cstdint>
#include <optional>

#include "array/codegen/kernel_spec.hpp"
#include "array/expression/graph.hpp"

namespace anycl::engine {

/// An instruction is a 32-bit word. Its opcode has the low bits, and four fields follow: the
/// register of the result, and three operands.
inline constexpr int opcode_bits = 12;
inline constexpr int field_bits = 5;
inline constexpr std::uint32_t register_count = 1U << field_bits;

/// These two move a register from or to the array whose index is the first operand. The second
/// operand is the size of an element.
inline constexpr std::uint32_t load_opcode = 0;
inline constexpr std::uint32_t store_opcode = 1;

struct Opcode {
    std::uint32_t number;
    /// A rough cost for each element, where an addition costs 1.
    std::int64_t cost;
};

/// Returns whether a register can hold the type.
bool fits_register(DType dtype);
/// Returns the instruction that computes a scalar, cast, operation or select node from operands of
/// the type `operand`, or nothing if there is none. A scalar's instruction has the scalar's index
/// in place of its first two operands.
std::optional<Opcode> opcode_for(const Node& node, DType operand);

/// Adds the instructions' functions to the spec, and sets interpreter.cl's placeholders.
void describe_instructions(KernelSpec& spec, bool has_float64);

}  // namespace anycl::engine
