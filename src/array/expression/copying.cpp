// Copies, conversions and fills within a device.
#include "array/codegen/elementwise.hpp"
#include "array/codegen/expr_emitter.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

void copy_into(const Array& target, const Operand& value, const Placement& placement) {
    DType from = value.dtype();
    DType to = target.dtype();
    if (from == to) from = to = bits_of(to);
    const bool is_array = value.array() != nullptr;
    const KernelSpec& spec =
        built_in_spec(CacheKey("copy", from, to, is_array), [&](KernelSpec& made) {
            ExprEmitter emitter(made);
            emitter.output(emitter.input(from, is_array), to);
            made.body(emitter.statements()).name = is_array ? "anycl_copy" : "anycl_fill";
        });
    launch_elementwise(spec, placement, target.shape(), {value, target});
}

void require_conversion(DType from, DType to) {
    if (from != to && (from.kind() == Kind::record || to.kind() == Kind::record))
        refuse(ErrorKind::type, "cannot convert ", from.name(), " to ", to.name());
}

}  // namespace

Array Array::astype(DType dtype, std::optional<Order> order) const {
    require_conversion(dtype_, dtype);
    Array result = order ? Array(placement_, shape_, dtype, *order)
                         : result_for(std::array{Operand(*this)}, dtype);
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
    // What `a[i] += 1` assigns at its end.
    if (source.dtype() == dtype_ && may_overlap(*this, source) && is_same_view(*this, source))
        return;
    copy_into(*this, copy_if_overlapping(*this, source), placement);
}

}  // namespace anycl
