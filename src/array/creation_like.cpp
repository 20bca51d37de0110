// New arrays that take their placement, shape, type and layout from another.
#include <algorithm>
#include <numeric>

#include <anycl/array/creation_like.hpp>

namespace anycl {
namespace {

/// Returns a contiguous array whose axes lie in memory in the order of the prototype's strides.
Array with_axis_order_of(const Array& prototype, const Shape& shape, DType dtype) {
    Axes outermost_first = shape;
    std::iota(outermost_first.begin(), outermost_first.end(), 0);
    std::ranges::stable_sort(outermost_first, std::greater(), [&](std::int64_t axis) {
        return std::abs(prototype.strides()[axis]);
    });
    Shape stored = shape;
    Axes original_order = shape;
    for (std::int64_t i = 0; i < std::ssize(shape); ++i) {
        stored[i] = shape[outermost_first[i]];
        original_order[outermost_first[i]] = i;
    }
    return Array(prototype.placement(), stored, dtype).transpose(original_order);
}

}  // namespace

Array empty_like(const ArrayArg& prototype, const LikeOptions& options) {
    const Shape shape = options.shape.value_or(prototype.shape());
    const DType dtype = options.dtype.value_or(prototype.dtype());
    if (options.order || shape.size() != prototype.ndim() || prototype.is_contiguous())
        return {prototype.placement(), shape, dtype, options.order.value_or(Order::c)};
    if (prototype.is_contiguous(Order::fortran))
        return {prototype.placement(), shape, dtype, Order::fortran};
    return with_axis_order_of(prototype, shape, dtype);
}

Array full_like(const ArrayArg& prototype, const Scalar& value, const LikeOptions& options) {
    Array result = empty_like(prototype, options);
    result.assign(value);
    return result;
}

Array zeros_like(const ArrayArg& prototype, const LikeOptions& options) {
    return full_like(prototype, 0, options);
}

Array ones_like(const ArrayArg& prototype, const LikeOptions& options) {
    return full_like(prototype, 1, options);
}

}  // namespace anycl
