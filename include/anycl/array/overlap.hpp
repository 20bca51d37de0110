// Whether two views have memory in common.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Returns whether some byte belongs to an element of each array. That is quick for slices, but for
/// contrived strides the time grows exponentially with the number of dimensions.
bool shares_memory(const ArrayArg& first, const Array& second);
/// Does the same, but returns nothing if the answer takes more than `max_work` steps.
std::optional<bool> shares_memory(const ArrayArg& first, const Array& second,
                                  std::int64_t max_work);

}  // namespace anycl
