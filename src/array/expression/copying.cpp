// Copies, conversions and fills within a device.
#include "array/codegen/elementwise.hpp"
#include "array/expression/evaluation.hpp"
#include "array/layout.hpp"

namespace anycl {

using namespace engine;

Array Array::astype(DType dtype, std::optional<Order> order) const {
    require_conversion(dtype_, dtype);
    const std::array operands{Operand(*this)};
    ExprGraph graph(operands, device_state_of(placement_));
    const NodeId result = graph.node_as(graph.operand(0), dtype);
    checked_size(shape_, dtype);
    return compute({graph.nodes(), result, operands}, placement_, shape_,
                   order ? contiguous_strides(shape_, dtype.size(), *order)
                         : result_strides(operands, shape_, dtype));
}

Array Array::contiguous(Order order) const { return is_contiguous(order) ? *this : copy(order); }

void Array::assign(const Operand& value) const {
    const Placement& placement = placement_of(std::array{Operand(*this), value});
    Array source;
    if (value.array()) {
        require_conversion(value.dtype(), dtype_);
        source = broadcastable_to(*value.array(), shape_);
        // Python ends `a[i] += 1` by assigning the view to itself, which needs no kernel.
        if (source.dtype() == dtype_ && may_overlap(*this, source) && is_same_view(*this, source))
            return;
    }
    const std::array operands{value.array() ? Operand(source) : value.scalar().to(dtype_)};
    ExprGraph graph(operands, device_state_of(placement));
    evaluate_into(*this, graph, graph.operand(0), placement);
}

}  // namespace anycl
