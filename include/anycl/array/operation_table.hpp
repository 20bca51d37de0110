// The elementwise operations of operations.def and special_functions.def, as an enum and as a table
// for the engine.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <anycl/array/dtype.hpp>

namespace anycl {

enum class Operation : std::uint8_t {
#define ANYCL_OPERATION(name, ...) name,
#include <anycl/detail/operations.def>
#define ANYCL_SPECIAL_FUNCTION(name, ...) name,
#include <anycl/detail/special_functions.def>
};

namespace engine {

/// One row of operations.def, which explains the columns.
struct OperationInfo {
    enum class Result { same, boolean, part, int32, uint8 };

    /// Returns the OpenCL C expression for operands of this type.
    constexpr std::string_view expression_for(DType dtype) const {
        return expressions[dtype == DType::boolean ? 0 : 1 + column_of(dtype)];
    }
    constexpr int cost_for(DType dtype) const { return costs[column_of(dtype)]; }
    constexpr DType result_dtype(DType operand) const {
        switch (result) {
            case Result::boolean: return DType::boolean;
            case Result::part: return operand.part();
            case Result::int32: return DType::int32;
            case Result::uint8: return DType::uint8;
            default: return operand;
        }
    }
    /// Returns 0 for booleans and integers, 1 for reals and 2 for complex numbers.
    static constexpr std::size_t column_of(DType dtype) {
        if (!dtype.is_inexact()) return 0;
        return dtype.kind() == DType::Kind::real ? 1 : 2;
    }

    std::string_view name;
    std::size_t operands;
    Result result;
    std::array<int, 3> costs;
    std::array<std::string_view, 4> expressions;
};

inline constexpr OperationInfo operation_table[] = {
#define ANYCL_BRACED(...) {__VA_ARGS__}
#define ANYCL_OPERATION(name, operands, result, costs, ...) \
    {#name, operands, OperationInfo::Result::result, ANYCL_BRACED costs, {__VA_ARGS__}},
#include <anycl/detail/operations.def>
#undef ANYCL_BRACED
#define ANYCL_SPECIAL_FUNCTION(name, operands, cost) \
    {#name,                                          \
     operands,                                       \
     OperationInfo::Result::same,                    \
     {0, cost, 0},                                   \
     {"", "", (operands) == 1 ? "F(" #name ")(a)" : "F(" #name ")(a, b)", "!"}},
#include <anycl/detail/special_functions.def>
};

constexpr const OperationInfo& info_of(Operation operation) {
    return operation_table[static_cast<std::size_t>(operation)];
}

constexpr bool is_comparison(Operation operation) {
    return operation >= Operation::equal && operation <= Operation::greater_equal;
}

constexpr bool is_logical(Operation operation) {
    return operation >= Operation::logical_and && operation <= Operation::logical_not;
}

/// Whether the operation is a row of special_functions.def.
constexpr bool is_special(Operation operation) { return operation >= Operation::expit; }

}  // namespace engine
}  // namespace anycl
