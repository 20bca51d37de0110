// The special functions of three operands, which is one more than an Operation has.
#include <anycl/array/creation.hpp>
#include <anycl/array/special.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/codegen/expr_emitter.hpp"
#include "array/errors.hpp"

namespace anycl::special {
namespace {

using namespace engine;

/// This is its cost in the terms of special_functions.def.
constexpr std::int64_t cost_of_incomplete_beta = 1024;

const KernelSpec& incomplete_beta_spec(const char* name, DType dtype) {
    return built_in_spec(CacheKey(name, dtype), [&](KernelSpec& made) {
        made.read("a", dtype).read("b", dtype).read("x", dtype).write("result", dtype);
        made.body(
            text::concat("result = ", ExprEmitter(made).linked_function(name, dtype), "(a, b, x)"));
        made.name = text::concat("anycl_", name);
        made.cost = cost_of_incomplete_beta;
    });
}

Array incomplete_beta(const char* name, const std::array<Operand, 3>& operands) {
    const Placement& placement = placement_of(operands);
    const DType common =
        result_type(std::array<OperandType, 3>{operands[0], operands[1], operands[2]});
    if (common.kind() >= Kind::complex)
        refuse(ErrorKind::type, name, " does not take ", common.name());
    const DType dtype =
        device_state_of(placement).demote_if_unsupported(special_function_type(common));
    const auto as_array = [&](const Operand& operand) {
        return operand.array() ? cast_if_needed(*operand.array(), dtype)
                               : full(placement, {}, operand.scalar(), dtype);
    };
    Array result = allocate_result(operands, dtype);
    launch_elementwise(
        incomplete_beta_spec(name, dtype), placement, result.shape(),
        {as_array(operands[0]), as_array(operands[1]), as_array(operands[2]), result});
    return result;
}

}  // namespace

Array betainc(const Operand& a, const Operand& b, const Operand& x) {
    return incomplete_beta("betainc", {a, b, x});
}

Array betaincc(const Operand& a, const Operand& b, const Operand& x) {
    return incomplete_beta("betaincc", {a, b, x});
}

}  // namespace anycl::special
