// The check of a partition's arguments, for callers that sort by other means.
#pragma once

#include <cstdint>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Refuses the arguments of a partition if the axis or one of the positions is out of bounds.
void check_partition(const Array& array, const std::vector<std::int64_t>& kth, std::int64_t axis);

}  // namespace anycl::engine
