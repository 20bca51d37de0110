// NumPy's rules for the type of a result. They are constexpr, so that the engine at run time and
// typed arrays at compile time follow the same ones. No function here takes records.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include <anycl/array/operation_table.hpp>

namespace anycl::engine {

/// What promotion knows of an operand.
struct OperandType {
    constexpr OperandType(DType type = {}, bool weak = false) : dtype(type), is_weak(weak) {}
    template <typename Operand>
        requires requires(const Operand& operand) { operand.is_weak(); }
    OperandType(const Operand& operand) : OperandType(operand.dtype(), operand.is_weak()) {}

    DType dtype;
    /// A weak operand is a plain number, which has a kind but takes the others' precision.
    bool is_weak;
};

/// NumPy's "safe" casting rule, which lets a float64 hold any integer.
constexpr bool can_cast_safely(DType from, DType to) {
    if (from.kind() == DType::Kind::boolean || to == from) return true;
    if (to.kind() < from.kind()) return false;
    if (to.kind() == from.kind() || from.kind() == DType::Kind::real)
        return to.part().size() >= from.part().size();
    return to.part().size() > from.size() || to.part() == DType::float64;
}

/// NumPy's promote_types(): the first type to which both cast safely.
constexpr DType promote_numbers(DType first, DType second) {
    if (first == second) return first;
    for (int code = std::max(first.code(), second.code());; ++code) {
        const DType candidate(static_cast<DType::Code>(code));
        if (can_cast_safely(first, candidate) && can_cast_safely(second, candidate))
            return candidate;
    }
}

/// NumPy's result_type(), for at least one operand.
constexpr DType result_type_of_numbers(std::span<const OperandType> operands) {
    // Most operations have arrays of one type.
    const auto is_like_first = [&](const OperandType& type) {
        return !type.is_weak && type.dtype == operands[0].dtype;
    };
    if (std::ranges::all_of(operands, is_like_first)) return operands[0].dtype;

    // To a weak number, signed and unsigned integers are one kind.
    const auto kind_of = [](DType dtype) {
        return dtype.is_integer() ? DType::Kind::integer : dtype.kind();
    };
    // A boolean changes no other type, so it stands for "none yet".
    DType strong = DType::boolean;
    DType weak = DType::boolean;
    // Inexact types come first: float16 holds an int8 and a uint8, but not their int16.
    for (const bool inexact : {true, false}) {
        for (const auto& [dtype, is_weak] : operands) {
            if (dtype.is_inexact() != inexact) continue;
            if (!is_weak) {
                strong = strong == DType::boolean ? dtype : promote_numbers(strong, dtype);
            } else if (kind_of(dtype) > kind_of(weak)) {
                weak = dtype.is_integer() ? DType::int64 : dtype;
            }
        }
    }
    if (kind_of(weak) <= kind_of(strong)) return strong;
    return promote_numbers(strong, strong.kind() == DType::Kind::real ? DType::complex64 : weak);
}

/// Returns the type of a sum or product: booleans and integers widen to 64 bits.
constexpr DType accumulator_type(DType dtype) {
    if (dtype.kind() > DType::Kind::integer) return dtype;
    return dtype.kind() == DType::Kind::unsigned_integer ? DType::uint64 : DType::int64;
}

/// Returns the type of a mean: booleans and integers become float64.
constexpr DType mean_type(DType dtype) { return dtype.is_inexact() ? dtype : DType::float64; }

/// Returns the type of a special function: as a mean's, but SciPy has no float16.
constexpr DType special_function_type(DType dtype) {
    return dtype == DType::float16 ? DType::float32 : mean_type(dtype);
}

/// The types in which an operation runs. NumPy calls this a ufunc's loop.
struct Loop {
    DType operand;
    DType result;
    /// A signed integer is compared with a uint64. Each keeps its type, as no other holds both.
    bool has_mixed_signs = false;
};

/// Returns the loop that NumPy chooses, or nothing if the operation does not take these types.
constexpr std::optional<Loop> find_loop(Operation operation,
                                        std::span<const OperandType> operands) {
    if (is_logical(operation)) return Loop{DType::boolean, DType::boolean};
    // An exponent has no say in the type.
    if (operation == Operation::ldexp) operands = operands.first(1);
    const DType common = result_type_of_numbers(operands);
    if (is_comparison(operation) && common == DType::float64 && operands[0].dtype.is_integer() &&
        operands[1].dtype.is_integer()) {
        return Loop{DType::uint64, DType::boolean, true};
    }

    const OperationInfo& info = info_of(operation);
    DType dtype = common;
    if (operation == Operation::float_power) dtype = promote_numbers(common, DType::float64);
    if (is_special(operation)) dtype = special_function_type(common);
    if (dtype == DType::boolean && info.expression_for(dtype).empty()) dtype = DType::int8;
    if (info.expression_for(dtype).empty()) {
        // Integers divide in float64. Elsewhere they take the narrowest real type that holds each.
        dtype = operation == Operation::divide ? DType::float64 : DType::float16;
        for (const auto& [own, is_weak] : operands)
            dtype = promote_numbers(dtype, is_weak ? common : own);
    }
    if (info.expression_for(dtype) == "!") return std::nullopt;
    return Loop{dtype, info.result_dtype(dtype)};
}

}  // namespace anycl::engine
