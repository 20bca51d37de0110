// The elementwise operations. Each builds a graph of one operation.
#include <anycl/array/operations.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/expression/evaluation.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

ExprGraph::Value apply_to_all(ExprGraph& graph, Operation operation) {
    require_operand_count(operation, graph.operands().size());
    SmallList<ExprGraph::Value, 2> values;
    for (std::size_t i = 0; i < graph.operands().size(); ++i) values.push_back(graph.operand(i));
    return graph.apply(operation, values);
}

/// `operands` are the values, and then the bounds that are present.
Array clip_by(std::span<const Operand> operands, bool has_lowest, bool has_highest) {
    ExprGraph graph(operands, device_state_of(placement_of(operands)));
    const auto bound = [&](bool is_present, std::size_t position) {
        return is_present ? std::optional(graph.operand(position)) : std::nullopt;
    };
    const ExprGraph::Value values = graph.operand(0);
    const auto lowest = bound(has_lowest, 1);
    const auto highest = bound(has_highest, operands.size() - 1);
    return evaluate_to_array(graph, graph.clip(values, lowest, highest));
}

}  // namespace

Array evaluate(Operation operation, std::span<const Operand> operands) {
    ExprGraph graph(operands, device_state_of(placement_of(operands)));
    return evaluate_to_array(graph, apply_to_all(graph, operation));
}

void evaluate(Operation operation, std::span<const Operand> operands, const Array& out) {
    require_broadcast(shape_of(operands), out.shape());
    const Placement& placement =
        out.placement().state().has_stream() ? out.placement() : placement_of(operands);
    ExprGraph graph(operands, device_state_of(placement));
    const ExprGraph::Value value = apply_to_all(graph, operation);
    if (!can_store(value.type.dtype, out.dtype())) {
        refuse(ErrorKind::type, "cannot store the ", value.type.dtype.name(), " result of ",
               info_of(operation).name, " in an array of ", out.dtype().name());
    }
    evaluate_into(out, graph, value, placement);
}

Array where(const Operand& condition, const Operand& if_true, const Operand& if_false) {
    const std::array operands{condition, if_true, if_false};
    ExprGraph graph(operands, device_state_of(placement_of(operands)));
    const std::array values{graph.operand(0), graph.operand(1), graph.operand(2)};
    return evaluate_to_array(graph, graph.where(values[0], values[1], values[2]));
}

Array clip(const Operand& values, const Operand& lowest, const Operand& highest) {
    return clip_by(std::array{values, lowest, highest}, true, true);
}

Array clip(const Operand& values, const Operand& lowest, std::nullopt_t) {
    return clip_by(std::array{values, lowest}, true, false);
}

Array clip(const Operand& values, std::nullopt_t, const Operand& highest) {
    return clip_by(std::array{values, highest}, false, true);
}

Array engine::conjugate_if_complex(const Array& array) {
    return array.dtype().kind() == DType::Kind::complex ? conjugate(array) : array;
}

}  // namespace anycl
