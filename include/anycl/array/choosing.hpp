// Picking each element from one of several choices. All operands are broadcast together, and the
// result has the type to which the choices promote.
#pragma once

#include <vector>

#include <anycl/array/array_arg.hpp>
#include <anycl/array/indexing.hpp>

namespace anycl {

/// Takes each element from the choice of the first boolean condition that holds there, or else from
/// `otherwise`, as in `select({x < 0, x > 1}, {0, 1}, x)`.
Array select(const ArrayListArg& conditions, const std::vector<Operand>& choices,
             const Operand& otherwise = 0);

/// Takes each element from the choice that `numbers` names there. With IndexMode::raise, a negative
/// number is out of bounds, and the call waits for the device.
Array choose(const ArrayArg& numbers, const std::vector<Operand>& choices,
             IndexMode mode = IndexMode::raise);
/// Does the same with the slices along axis 0 as the choices, and reads only the chosen elements.
Array choose(const ArrayArg& numbers, const Array& choices, IndexMode mode = IndexMode::raise);

}  // namespace anycl
