#include "array/codegen/expr_emitter.hpp"

#include <algorithm>

#include "array/codegen/math/linked_math.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

using text::concat;
/// The functions that operations.def calls as F(name), by OperationInfo::column_of().
constexpr std::string_view math_libraries[] = {
#include "integer.cl.inc"
    ,
#include "real.cl.inc"
    ,
#include "complex.cl.inc"
};

/// Intel's compiler joins the sine and cosine of one value into a sincos(), which rounds
/// differently from both. This gives the cosine an argument of its own, which has the same cosine.
constexpr std::string_view keep_cosine_apart =
    "\n#ifdef __INTEL_LLVM_COMPILER\na = fabs(a) < 0x1p-100f ? 0 : a;\n#endif\n";

/// Gives T, U, P, F and CONSTANT their meaning for the length of `code`.
std::string for_type(DType dtype, std::string_view code) {
    return concat("#define T ", device_type(dtype), "\n#define U ",
                  dtype.size() == 8 ? "ulong" : "uint", "\n#define P ", device_type(dtype.part()),
                  "\n#define F(name) anycl_##name##_of_", dtype.name(),
                  "\n#define CONSTANT(name) name", dtype.part() == DType::float32 ? "##_F\n" : "\n",
                  code, "\n#undef T\n#undef U\n#undef P\n#undef F\n#undef CONSTANT\n");
}

/// Whether the operation steps from one float16 to the next, which a float32's step would not do.
bool steps_in_float16(Operation operation, DType dtype) {
    return dtype == DType::float16 &&
           (operation == Operation::nextafter || operation == Operation::spacing);
}

}  // namespace

std::vector<ExprEmitter::Variable> ExprEmitter::emit(std::span<const Node> nodes) {
    std::vector<Variable> variables;
    for (const Node& node : nodes) {
        std::vector<Variable> operands;
        for (const NodeId operand : node.operands) {
            if (operand != no_node) operands.push_back(variables[operand]);
        }
        variables.push_back(emit(node, operands));
    }
    return variables;
}

ExprEmitter::Variable ExprEmitter::emit(const Node& node, std::span<const Variable> operands) {
    switch (node.kind) {
        case Node::Kind::array: return input(node.dtype, true);
        case Node::Kind::scalar: return input(node.dtype, false);
        case Node::Kind::cast: return convert(operands[0], node.dtype);
        case Node::Kind::operation: return call(node.operation, operands, node.dtype);
        case Node::Kind::select: break;
    }
    return define(node.dtype,
                  concat(operands[0].name, " ? ", operands[1].name, " : ", operands[2].name));
}

ExprEmitter::Variable ExprEmitter::input(DType dtype, bool is_array) {
    Variable value{concat('v', variables_++), dtype};
    is_vectorizable_ &= dtype.kind() != Kind::record && dtype.kind() != Kind::complex;
    spec_.add(is_array ? ParameterKind::element : ParameterKind::value, Intent::in, value.name,
              dtype);
    // The operations take a boolean as 0 or 1, but a view of other bytes may hold any number.
    return dtype == DType::boolean ? define(dtype, converted(value.name, dtype, dtype)) : value;
}

ExprEmitter::Variable ExprEmitter::define(DType dtype, std::string_view expression) {
    Variable value{concat('v', variables_++), dtype};
    statements_ += concat("const ", device_type(dtype), ' ', value.name, " = ", expression, ";\n");
    return value;
}

ExprEmitter::Variable ExprEmitter::convert(const Variable& value, DType dtype) {
    if (value.dtype == dtype) return value;
    return define(dtype, converted(value.name, value.dtype, dtype));
}

ExprEmitter::Variable ExprEmitter::call(Operation operation, std::span<const Variable> operands,
                                        DType result) {
    // The operands' types differ only where a signed integer is compared with a uint64.
    const bool has_mixed_signs = operands.front().dtype != operands.back().dtype;
    const DType dtype = has_mixed_signs ? DType::uint64 : compute_type(operands[0].dtype);
    const std::string name = function(operation, has_mixed_signs ? dtype : operands[0].dtype);
    std::vector<std::string> arguments;
    for (const Variable& operand : operands) arguments.push_back(convert(operand, dtype).name);
    std::string expression = concat(name, '(', text::join(arguments, ", "), ')');
    if (has_mixed_signs) {
        const bool first_is_signed = operands[0].dtype.kind() == Kind::integer;
        expression = concat(operands[first_is_signed ? 0 : 1].name, " < 0 ? ", name,
                            first_is_signed ? "(0, 1) : " : "(1, 0) : ", expression);
    }
    return convert(define(compute_type(result), expression), result);
}

void ExprEmitter::output(const Variable& value) {
    const std::string name = concat('v', variables_++);
    spec_.write(name, value.dtype);
    statements_ += concat(name, " = ", value.name, ";\n");
}

std::string ExprEmitter::linked_function(std::string_view name, DType dtype) {
    for (const std::string& definition : linked_definitions(name, dtype))
        spec_.declare(for_type(dtype, definition));
    is_vectorizable_ &= is_vectorizable_function(name);
    return concat("anycl_", name, "_of_", dtype.name());
}

std::string ExprEmitter::function(Operation operation, DType dtype) {
    const OperationInfo& info = info_of(operation);
    if (steps_in_float16(operation, dtype))
        return linked_function(concat("half_", info.name), DType::float32);
    dtype = compute_type(dtype);
    // Only loops add up, so that the chunks stay short on a device that limits loop iterations.
    const std::int64_t cost = info.cost_for(dtype);
    spec_.cost = std::max(spec_.cost, std::min(cost, cost_of_function));
    if (cost >= cost_of_loop) spec_.cost += cost;
    spec_.total_cost += cost;
    if (is_special(operation)) return linked_function(info.name, dtype);

    const std::string_view expression = info.expression_for(dtype);
    if (text::contains(expression, "F("))
        spec_.declare(for_type(dtype, math_libraries[OperationInfo::column_of(dtype)]));
    const bool is_branch_free = text::contains(expression, "ANYCL_MATH(") ||
                                (cost < cost_of_function && dtype.kind() != Kind::complex);
    is_vectorizable_ &= is_branch_free;
    const bool is_real_cosine = operation == Operation::cos && dtype.kind() == Kind::real;
    std::string name = concat("anycl_", info.name, '_', dtype.name());
    spec_.declare(for_type(
        dtype, concat("ANYCL_FUNCTION ", is_branch_free ? "ANYCL_INLINE_FOR_SIMD " : "",
                      device_type(info.result_dtype(dtype)), ' ', name,
                      info.operands == 1 ? "(T a)" : "(T a, T b)", " { ",
                      is_real_cosine ? keep_cosine_apart : "", "return ", expression, "; }")));
    return name;
}

}  // namespace anycl::engine
