// The built-in reductions. Each combines elements by an operation that is associative and
// commutative, and so may take them in any order.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <anycl/array/operation_table.hpp>
#include <anycl/array/scalar.hpp>

namespace anycl::engine {

enum class ReduceOp {
    sum,
    prod,
    min,
    max,
    argmin,
    argmax,
    any,
    all,
    mean,
    fmin,
    fmax,
    bitwise_and,
    bitwise_or,
    bitwise_xor,
    gcd,
    hypot,
    logaddexp,
    logaddexp2,
};

std::string_view name_of(ReduceOp op);
Operation combiner_of(ReduceOp op);

/// Returns the reduction by an operation on this type, or nothing if the order of elements matters.
std::optional<ReduceOp> reduce_op_for(Operation operation, DType dtype);

/// Whether the reduction picks one of its elements, and so has no result for none.
constexpr bool is_extreme(ReduceOp op) {
    return op == ReduceOp::min || op == ReduceOp::max || op == ReduceOp::fmin ||
           op == ReduceOp::fmax;
}

/// Returns the result for no elements, of a reduction that is not an extreme.
Scalar identity_of(ReduceOp op);
/// Returns the OpenCL C for the value with which a kernel starts a total.
std::string neutral_of(Operation combiner, DType total);

}  // namespace anycl::engine
