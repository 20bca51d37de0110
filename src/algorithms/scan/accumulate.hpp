#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array.hpp>

#include "algorithms/reduce/reduce_op.hpp"

namespace anycl::engine {

/// Does for any reduction but a mean or a position what cumsum() does for a sum.
Array running_totals(ReduceOp op, const Array& array, std::optional<std::int64_t> axis,
                     std::optional<DType> wanted);

}  // namespace anycl::engine
