#include "array/codegen/expr_emitter.hpp"

#include <algorithm>

#include "array/errors.hpp"

namespace anycl::engine {
namespace {

using text::concat;
using Result = OperationInfo::Result;

constexpr OperationInfo operation_table[] = {
#define ANYCL_OPERATION(name, operands, result, ...) \
    {#name, operands, Result::result, {__VA_ARGS__}},
#include <anycl/detail/operations.def>
};

/// By the column of an expression.
constexpr std::string_view math_libraries[] = {
    "",
#include "integer.cl.inc"
    ,
#include "real.cl.inc"
    ,
#include "complex.cl.inc"
};

/// Of a sine or the like, in additions.
constexpr std::int64_t cost_of_function = 8;
/// Of one that takes a round for each bit. This keeps runs short where a device limits loops.
constexpr std::int64_t cost_of_loop = 64;

std::size_t column_of(DType dtype) {
    if (dtype.is_inexact()) return dtype.kind() == Kind::real ? 2 : 3;
    return dtype.is_integer() ? 1 : 0;
}

bool is_comparison(Operation operation) {
    return operation >= Operation::equal && operation <= Operation::greater_equal;
}

bool is_logical(Operation operation) {
    return operation >= Operation::logical_and && operation <= Operation::logical_not;
}

bool loops_over_bits(Operation operation, DType dtype) {
    using enum Operation;
    if (dtype.is_integer()) return operation == power || operation == gcd || operation == lcm;
    return operation == floor_divide || operation == remainder || operation == fmod;
}

DType result_of(Operation operation, DType operand) {
    switch (facts_of(operation).result) {
        case Result::truth: return DType::boolean;
        case Result::part: return operand.part();
        case Result::int32: return DType::int32;
        default: return operand;
    }
}

/// The narrowest real type that holds each of the operands, which are exact.
DType real_for(std::span<const OperandType> operands, DType common) {
    DType real = DType::float16;
    for (const auto& [dtype, is_weak] : operands) real = promote(real, is_weak ? common : dtype);
    return real;
}

/// Gives T, U, P, F and CONSTANT their meaning for the length of `code`.
std::string for_type(DType dtype, std::string_view code) {
    return concat("#define T ", device_type(dtype), "\n#define U ",
                  dtype.size() == 8 ? "ulong" : "uint", "\n#define P ", device_type(dtype.part()),
                  "\n#define F(name) anycl_##name##_of_", dtype.name(),
                  "\n#define CONSTANT(name) name", dtype.part() == DType::float32 ? "##_F\n" : "\n",
                  code, "\n#undef T\n#undef U\n#undef P\n#undef F\n#undef CONSTANT\n");
}

}  // namespace

std::span<const OperationInfo> operations() { return operation_table; }

Loop loop_for(Operation operation, std::span<const OperandType> operands,
              const DeviceState& device_state) {
    const OperationInfo& facts = facts_of(operation);
    if (operands.size() != facts.operands)
        refuse(ErrorKind::type, facts.name, " takes ", text::counted(facts.operands, "operand"));
    // An exponent has no say in the type.
    if (operation == Operation::ldexp) operands = operands.first(1);
    const DType common = result_type(operands);
    if (common.kind() == Kind::record)
        refuse(ErrorKind::type, facts.name, " does not take ", common.name());
    if (is_logical(operation)) return {DType::boolean, DType::boolean};
    if (is_comparison(operation) && common == DType::float64 && operands[0].dtype.is_integer() &&
        operands[1].dtype.is_integer()) {
        return {DType::uint64, DType::boolean, true};
    }

    DType dtype = operation == Operation::float_power ? promote(common, DType::float64) : common;
    if (dtype == DType::boolean && facts.expressions[0].empty()) dtype = DType::int8;
    if (dtype.is_integer() && facts.expressions[1].empty())
        dtype = operation == Operation::divide ? DType::float64 : real_for(operands, common);
    if (facts.expressions[column_of(dtype)] == "!" ||
        (operation == Operation::nextafter && dtype == DType::float16)) {
        refuse(ErrorKind::type, facts.name, " does not take ", common.name(),
               "; convert it with astype()");
    }
    dtype = device_state.demote_if_unsupported(dtype);
    return {dtype, result_of(operation, dtype)};
}

OperandType typed_for(Operation operation, const Scalar& scalar,
                      std::span<const OperandType> operands) {
    const auto is_too_narrow = [&](const OperandType& other) {
        return !other.is_weak && other.dtype.is_integer() && !scalar.fits(other.dtype);
    };
    const bool must_widen = is_comparison(operation) && scalar.dtype().is_integer() &&
                            std::ranges::any_of(operands, is_too_narrow);
    return {scalar.dtype(), scalar.is_weak() && !must_widen};
}

Operation power_by(const Scalar& exponent, const Loop& loop) {
    const auto value = exponent.as<std::complex<double>>();
    if (loop.operand.is_integer() && value.real() < 0)
        refuse(ErrorKind::value, "integers cannot be raised to a negative integer power");
    if (value == 2.0) return Operation::square;
    if (value == 0.5) return Operation::sqrt;
    return value == -1.0 ? Operation::reciprocal : Operation::power;
}

ExprEmitter::Value ExprEmitter::input(DType dtype, bool is_array) {
    Value value{concat('v', variables_++), dtype};
    spec_.add(is_array ? ParameterKind::element : ParameterKind::value, Intent::in, value.name,
              dtype);
    // The operations take a truth as 0 or 1, but a view of other bytes may hold any number.
    return dtype == DType::boolean ? define(dtype, converted(value.name, dtype, dtype)) : value;
}

ExprEmitter::Value ExprEmitter::define(DType dtype, std::string_view expression) {
    Value value{concat('v', variables_++), dtype};
    statements_ += concat("const ", device_type(dtype), ' ', value.name, " = ", expression, ";\n");
    return value;
}

ExprEmitter::Value ExprEmitter::convert(const Value& value, DType dtype) {
    if (value.dtype == dtype) return value;
    return define(dtype, converted(value.name, value.dtype, dtype));
}

ExprEmitter::Value ExprEmitter::apply(Operation operation, const Loop& loop,
                                      std::span<const Value> operands) {
    const std::string name = function(operation, loop.operand);
    std::vector<std::string> arguments;
    for (const Value& operand : operands)
        arguments.push_back(
            convert(convert(operand, loop.operand), compute_type(loop.operand)).name);
    std::string call = concat(name, '(', text::join(arguments, ", "), ')');
    if (loop.has_mixed_signs) {
        const bool first_is_signed = operands[0].dtype.kind() == Kind::integer;
        call = concat(operands[first_is_signed ? 0 : 1].name, " < 0 ? ", name,
                      first_is_signed ? "(0, 1) : " : "(1, 0) : ", call);
    }
    return convert(define(compute_type(loop.result), call), loop.result);
}

ExprEmitter::Value ExprEmitter::select(const Value& condition, const Value& if_true,
                                       const Value& if_false, DType dtype) {
    const Value truth = convert(condition, DType::boolean);
    const Value first = convert(if_true, dtype);
    const Value second = convert(if_false, dtype);
    return define(dtype, concat(truth.name, " ? ", first.name, " : ", second.name));
}

void ExprEmitter::output(const Value& value, DType dtype) {
    const Value stored = convert(value, dtype);
    const std::string name = concat('v', variables_++);
    spec_.write(name, dtype);
    statements_ += concat(name, " = ", stored.name, ";\n");
}

std::string ExprEmitter::function(Operation operation, DType dtype) {
    dtype = compute_type(dtype);
    const OperationInfo& facts = facts_of(operation);
    const std::string_view expression = facts.expressions[column_of(dtype)];
    if (text::contains(expression, "F("))
        spec_.declare(for_type(dtype, math_libraries[column_of(dtype)]));
    const bool is_quick = !text::contains(expression, "(a") || operation == Operation::sqrt ||
                          (operation >= Operation::maximum && operation <= Operation::trunc);
    if (!is_quick) spec_.cost = std::max(spec_.cost, cost_of_function);
    if (loops_over_bits(operation, dtype)) spec_.cost += cost_of_loop;
    std::string name = concat("anycl_", facts.name, '_', dtype.name());
    spec_.declare(for_type(
        dtype,
        concat("ANYCL_FUNCTION ", device_type(result_of(operation, dtype)), ' ', name,
               facts.operands == 1 ? "(T a)" : "(T a, T b)", " { return ", expression, "; }")));
    return name;
}

}  // namespace anycl::engine
