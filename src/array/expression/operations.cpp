#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/codegen/expr_emitter.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// One call of an operation, with its numbers converted on the host.
class Application {
public:
    Application(Operation operation, std::span<const Operand> operands, const Placement& placement)
        : operation_(operation), placement_(placement) {
        SmallList<OperandType, 2> types;
        if (operands.size() > 2) refuse(ErrorKind::type, "no operation takes more than 2 operands");
        for (const Operand& operand : operands) types.push_back(operand);
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (operands[i].is_weak()) types[i] = typed_for(operation, operands[i].scalar(), types);
        }
        loop_ = loop_for(operation, types, stream_of(placement).device_state());
        for (const Operand& operand : operands) {
            const bool is_ready = operand.array() || loop_.has_mixed_signs;
            operands_.push_back(is_ready ? operand : operand.scalar().to(loop_.operand));
        }
        if (operation == Operation::power && !operands[1].array())
            operation_ = power_by(operands_[1].scalar(), loop_);
    }

    DType result() const { return loop_.result; }

    void write_to(const Array& out) const {
        CacheKey key("apply", operation_, loop_.operand, out.dtype());
        SmallList<KernelArg, 3> args;
        for (const Operand& operand : operands()) {
            key.append(operand.dtype(), operand.array() != nullptr);
            args.push_back(operand);
        }
        args.push_back(out);
        const KernelSpec& spec =
            built_in_spec(key, [&](KernelSpec& made) { describe(made, out.dtype()); });
        launch_elementwise(spec, placement_, out.shape(), args);
    }

private:
    std::span<const Operand> operands() const {
        return {operands_.data(), facts_of(operation_).operands};
    }

    void describe(KernelSpec& spec, DType stored) const {
        ExprEmitter emitter(spec);
        std::vector<ExprEmitter::Value> values;
        for (const Operand& operand : operands())
            values.push_back(emitter.input(operand.dtype(), operand.array() != nullptr));
        emitter.output(emitter.apply(operation_, loop_, values), stored);
        spec.name = text::concat("anycl_each_", facts_of(operation_).name);
        spec.body(emitter.statements());
    }

    Operation operation_;
    const Placement& placement_;
    Loop loop_;
    SmallList<Operand, 2> operands_;
};

/// A bound that the type cannot hold clips nothing if it lies on its own side, as in NumPy.
bool is_beyond(const Operand& bound, DType dtype, bool is_lowest) {
    if (!bound.is_weak() || !bound.dtype().is_integer() || !dtype.is_integer()) return false;
    return !bound.scalar().fits(dtype) && (bound.scalar().as<double>() < 0) == is_lowest;
}

}  // namespace

Array evaluate(Operation operation, std::span<const Operand> operands) {
    const Application application(operation, operands, placement_of(operands));
    Array result = result_for(operands, application.result());
    application.write_to(result);
    return result;
}

void evaluate(Operation operation, std::span<const Operand> operands, const Array& out) {
    require_broadcast(shape_of(operands), out.shape());
    const Placement& placement =
        out.placement().state().has_stream() ? out.placement() : placement_of(operands);
    const auto is_at_risk = [&](const Operand& operand) {
        const Array* array = operand.array();
        return array && may_overlap(out, *array) && !is_same_view(out, *array);
    };
    const Application application(operation, operands, placement);
    if (!can_store(application.result(), out.dtype())) {
        refuse(ErrorKind::type, "cannot store the ", application.result().name(), " result of ",
               facts_of(operation).name, " in an array of ", out.dtype().name());
    }
    if (std::ranges::none_of(operands, is_at_risk)) {
        application.write_to(out);
        return;
    }
    const Array result(placement, out.shape(), out.dtype());
    application.write_to(result);
    out.assign(result);
}

Array where(const Operand& condition, const Operand& if_true, const Operand& if_false) {
    std::array operands{condition, if_true, if_false};
    const DeviceState& device_state = stream_of(placement_of(operands)).device_state();
    const DType dtype = device_state.demote_if_unsupported(
        result_type(std::array<OperandType, 2>{if_true, if_false}));
    CacheKey key("where", dtype);
    for (Operand& operand : operands) {
        if (!operand.array())
            operand = operand.scalar().to(&operand == operands.data() ? DType::boolean : dtype);
        key.append(operand.dtype(), operand.array() != nullptr);
    }
    const KernelSpec& spec = built_in_spec(key, [&](KernelSpec& made) {
        ExprEmitter emitter(made);
        std::vector<ExprEmitter::Value> values;
        for (const Operand& operand : operands)
            values.push_back(emitter.input(operand.dtype(), operand.array() != nullptr));
        emitter.output(emitter.select(values[0], values[1], values[2], dtype), dtype);
        made.body(emitter.statements()).name = "anycl_where";
    });
    Array result = result_for(operands, dtype);
    launch_elementwise(spec, result.placement(), result.shape(),
                       {operands[0], operands[1], operands[2], result});
    return result;
}

Array clip(const Operand& values, const Operand& lowest, const Operand& highest) {
    const std::array operands{values, lowest, highest};
    const Placement& placement = placement_of(operands);
    const DType dtype = stream_of(placement).device_state().demote_if_unsupported(
        result_type(std::array<OperandType, 3>{values, lowest, highest}));
    // A number takes the type of all three operands, and not that of the one that it meets.
    const auto typed = [&](const Operand& operand) {
        return operand.array() ? operand : Operand(operand.scalar().to(dtype));
    };
    Array result = result_for(operands, dtype);
    if (is_beyond(lowest, dtype, true)) {
        result.assign(values);
    } else {
        evaluate(Operation::maximum, std::array{typed(values), typed(lowest)}, result);
    }
    if (!is_beyond(highest, dtype, false))
        evaluate(Operation::minimum, std::array{Operand(result), typed(highest)}, result);
    return result;
}

}  // namespace anycl
