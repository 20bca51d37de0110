// Launches elementwise.cl, and works out the placement, shape and layout of an elementwise result.
#pragma once

#include <initializer_list>
#include <span>

#include "array/codegen/spec_cache.hpp"
#include "array/codegen/strided_indexer.hpp"
#include "array/types.hpp"

namespace anycl::engine {

/// Runs the kernel spec's body for each element of `shape`, to which the indexed arrays broadcast.
/// A written array must not overlap another, unless both are the same view. The body's `i` counts
/// in the memory order of the last full-sized array. It returns null if there are no elements.
///
/// A caller that has a fallback passes the work that DeviceState::program_if_ready() takes. It then
/// also gets null, and nothing is launched, while the program is not ready.
std::shared_ptr<const Command> launch_elementwise(const KernelSpec& spec,
                                                  const Placement& placement, const Shape& shape,
                                                  std::span<const KernelArg> args,
                                                  std::span<const Event> after = {},
                                                  std::int64_t fallback_work = 0);
inline void launch_elementwise(const KernelSpec& spec, const Placement& placement,
                               const Shape& shape, std::initializer_list<KernelArg> args) {
    launch_elementwise(spec, placement, shape, std::span(args.begin(), args.size()));
}

/// Returns the placement of the first array that has a queue.
const Placement& placement_of(std::span<const Operand> operands);
/// Returns the shape that all the arrays broadcast to.
Shape shape_of(std::span<const Operand> operands);
/// Returns the layout of the operands' result: that of the first one that has its shape, unless
/// another of that shape is in C order.
Strides result_strides(std::span<const Operand> operands, const Shape& shape, DType dtype);
/// Allocates the operands' result in that layout.
Array allocate_result(std::span<const Operand> operands, DType dtype);
/// Refuses a value that does not broadcast to the target.
void require_broadcast(const Shape& value, const Shape& target);
/// Drops leading axes of length 1 as NumPy's assignment does, and then requires the value to
/// broadcast.
Array broadcastable_to(Array value, const Shape& target);

}  // namespace anycl::engine
