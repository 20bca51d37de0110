#pragma once

#include <anycl/array/reductions.hpp>

#include "algorithms/reduce/reduce_op.hpp"

namespace anycl::engine {

/// Does as reduce_array(), and also heeds `where` and `initial`. It takes neither a mean nor a
/// position. With `where`, the array's type must be able to hold the operation's identity.
Array reduce_with_options(ReduceOp op, const Array& array, const ReduceOptions& options);

}  // namespace anycl::engine
