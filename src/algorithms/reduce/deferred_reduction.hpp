// Reductions of arrays. They are deferred like elementwise work, so that one kernel can compute
// their operand too, and can serve several of them.
#pragma once

#include "algorithms/reduce/typed_reduction.hpp"

namespace anycl::engine {

// These leave the options' `where` and `initial` to their callers. A mean divides by the count less
// `ddof`.

Array reduce_array(ReduceOp op, const Array& array, const ReduceOptions& options, double ddof = 0);
/// Reduces a value without storing it, even where nothing else is deferred.
Array reduce_expression(ReduceOp op, ExprGraph& graph, const ExprGraph::Value& value,
                        const ReduceOptions& options, double ddof = 0);

}  // namespace anycl::engine
