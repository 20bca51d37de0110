#include "algorithms/reduce/reduce_op.hpp"

#include <cmath>

#include "array/types.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

struct ReduceOpInfo {
    std::string_view name;
    Operation combiner;
};

/// This is indexed by ReduceOp. Of the rows with one combiner, the first is the plain reduction.
constexpr ReduceOpInfo reduce_ops[] = {
    {"sum", Operation::add},
    {"prod", Operation::multiply},
    {"min", Operation::minimum},
    {"max", Operation::maximum},
    {"argmin", Operation::minimum},
    {"argmax", Operation::maximum},
    {"any", Operation::maximum},
    {"all", Operation::minimum},
    {"mean", Operation::add},
    {"fmin", Operation::fmin},
    {"fmax", Operation::fmax},
    {"bitwise_and", Operation::bitwise_and},
    {"bitwise_or", Operation::bitwise_or},
    {"bitwise_xor", Operation::bitwise_xor},
    {"gcd", Operation::gcd},
    {"hypot", Operation::hypot},
    {"logaddexp", Operation::logaddexp},
    {"logaddexp2", Operation::logaddexp2},
};

std::string extreme_of(DType dtype, bool highest) {
    if (dtype.is_inexact()) return highest ? "INFINITY" : "-INFINITY";
    if (dtype == DType::boolean) return highest ? "1" : "0";
    if (dtype.kind() == Kind::unsigned_integer) return highest ? "~0UL" : "0";
    return text::concat(highest ? "~" : "", "(1UL << ", 8 * dtype.size() - 1, ')');
}

}  // namespace

std::string_view name_of(ReduceOp op) { return reduce_ops[static_cast<int>(op)].name; }

Operation combiner_of(ReduceOp op) { return reduce_ops[static_cast<int>(op)].combiner; }

std::optional<ReduceOp> reduce_op_for(Operation operation, DType dtype) {
    if (operation == Operation::logical_and) return ReduceOp::all;
    if (operation == Operation::logical_or) return ReduceOp::any;
    if (operation == Operation::logical_xor ||
        (operation == Operation::not_equal && dtype == DType::boolean)) {
        return ReduceOp::bitwise_xor;
    }
    if (operation == Operation::fmin && !dtype.is_inexact()) return ReduceOp::min;
    if (operation == Operation::fmax && !dtype.is_inexact()) return ReduceOp::max;
    for (const ReduceOpInfo& info : reduce_ops) {
        if (info.combiner == operation) return static_cast<ReduceOp>(&info - reduce_ops);
    }
    return std::nullopt;
}

Scalar identity_of(ReduceOp op) {
    switch (op) {
        case ReduceOp::prod:
        case ReduceOp::all: return 1;
        // Unlike a plain -1, this converts to an unsigned type.
        case ReduceOp::bitwise_and: return Scalar::typed(std::int64_t{-1});
        case ReduceOp::logaddexp:
        case ReduceOp::logaddexp2: return -INFINITY;
        default: return 0;
    }
}

std::string neutral_of(Operation combiner, DType total) {
    const auto cast = [&](std::string_view value) {
        return text::concat('(', device_type(total), ")(", value, ')');
    };
    switch (combiner) {
        case Operation::multiply: return converted("1", DType::int32, total);
        case Operation::bitwise_and: return converted("-1", DType::int32, total);
        case Operation::minimum: return cast(extreme_of(total, true));
        case Operation::maximum:
        case Operation::logaddexp:
        case Operation::logaddexp2: return cast(extreme_of(total, false));
        case Operation::fmin:
        case Operation::fmax: return cast("NAN");
        default: return cast("0");
    }
}

}  // namespace anycl::engine
