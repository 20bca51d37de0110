// Copies, conversions and fills within a device.
#include "array/expression/lowering.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Elements that keep their type are moved as bits, so that all types of one size share a kernel.
void copy_into(const Array& target, Operand value, const Placement& placement) {
    DType stored = target.dtype();
    const DType bits = bits_of(stored);
    const bool moves_bits =
        value.dtype() == stored && (value.array() || bits.kind() != Kind::record);
    if (moves_bits) stored = bits;
    if (moves_bits && !value.array()) value = Scalar(bits, value.scalar().data());

    ExprGraph graph({&value, 1}, device_state_of(placement));
    const NodeId output =
        graph.node_as(moves_bits ? graph.operand_as_bits(0, bits) : graph.operand(0), stored);
    launch_expression(graph.nodes(), {&output, 1}, placement,
                      std::array<KernelArg, 2>{value, target});
}

}  // namespace

Array Array::astype(DType dtype, std::optional<Order> order) const {
    require_conversion(dtype_, dtype);
    Array result = order ? Array(placement_, shape_, dtype, *order)
                         : allocate_result(std::array{Operand(*this)}, dtype);
    copy_into(result, *this, placement_);
    return result;
}

Array Array::contiguous(Order order) const { return is_contiguous(order) ? *this : copy(order); }

void Array::assign(const Operand& value) const {
    const Placement& placement = placement_of(std::array{Operand(*this), value});
    if (!value.array()) {
        copy_into(*this, value.scalar().to(dtype_), placement);
        return;
    }
    require_conversion(value.dtype(), dtype_);
    const Array source = broadcastable_to(*value.array(), shape_);
    // Python ends `a[i] += 1` by assigning the view to itself, which needs no kernel.
    if (source.dtype() == dtype_ && may_overlap(*this, source) && is_same_view(*this, source))
        return;
    copy_into(*this, copy_if_overlapping(*this, source), placement);
}

}  // namespace anycl
