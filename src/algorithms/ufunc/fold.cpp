#include "algorithms/ufunc/fold.hpp"

#include "array/codegen/expr_emitter.hpp"
#include "array/errors.hpp"

namespace anycl::engine {

DType fold_type(std::string_view method, Operation operation, const Array& input,
                std::optional<DType> wanted) {
    const OperationInfo& info = info_of(operation);
    if (info.operands != 2)
        refuse(ErrorKind::value, method, " needs a binary operation, which ", info.name, " is not");
    const bool widens = operation == Operation::add || operation == Operation::multiply;
    const DType given = wanted.value_or(widens ? accumulator_type(input.dtype()) : input.dtype());
    const bool has_records = given.kind() == Kind::record || input.dtype().kind() == Kind::record;
    const std::optional<Loop> loop =
        has_records ? std::nullopt : find_loop(operation, std::array<OperandType, 2>{given, given});
    // An exponent is an integer, so it cannot be the result of an earlier step.
    if (!loop || loop->result != loop->operand || (wanted && loop->operand != *wanted) ||
        operation == Operation::ldexp) {
        refuse(ErrorKind::type, info.name, '.', method, " does not take ", given.name());
    }
    const DeviceState& device_state = device_state_of(input.placement());
    if (wanted) device_state.require(*wanted);
    return device_state.demote_if_unsupported(loop->operand);
}

std::string FoldStep::kernel_name(std::string_view method) const {
    return text::concat("anycl_", info_of(operation).name, '_', method);
}

void FoldStep::declare(KernelSpec& spec, std::string_view name) const {
    ExprEmitter emitter(spec);
    const auto operand = [&](const char* variable, DType dtype) {
        return emitter.convert({converted(variable, dtype, dtype), dtype},
                               loop.has_mixed_signs ? dtype : loop.operand);
    };
    std::vector operands{operand("total", total)};
    if (info_of(operation).operands == 2) operands.push_back(operand("term", term));
    const Node node{.kind = Node::Kind::operation, .dtype = loop.result, .operation = operation};
    const std::string result = emitter.convert(emitter.emit(node, operands), total).name;
    spec.declare(text::concat("ANYCL_FUNCTION ", device_type(total), ' ', name, '(',
                              device_type(total), " total, ", device_type(term), " term) {\n",
                              emitter.statements(), "return ", result, ";\n}\n"));
}

std::int64_t FoldStep::iterations_of(std::int64_t steps) const {
    const std::int64_t cost = info_of(operation).cost_for(loop.operand);
    return cost >= cost_of_loop ? steps * cost : steps;
}

void require_fold_length(const Placement& placement, const FoldStep& step, std::int64_t steps) {
    // A GPU's work-item may take several elements, and the kernel has loops of its own.
    constexpr std::int64_t margin = 8;
    require_loop_iterations(stream_of(placement).traits(), margin * step.iterations_of(steps));
}

std::string element_at(std::string_view address, std::string_view offset, DType dtype) {
    return text::concat("(*(global ", device_type(dtype), "*)(", address, " + ", offset, "))");
}

}  // namespace anycl::engine
