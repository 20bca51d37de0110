// New arrays that take their placement, shape, type and layout from another.
#include <algorithm>
#include <numeric>

#include <anycl/array/creation_like.hpp>

#include "array/expression/evaluation.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns contiguous strides that order the axes as the prototype's do. As in NumPy, and unlike in
/// the result of an operation, an axis that is broadcast becomes the innermost.
Strides strides_in_order_of(const Array& prototype, const Shape& shape, DType dtype) {
    Axes outermost_first = shape;
    std::iota(outermost_first.begin(), outermost_first.end(), 0);
    std::ranges::stable_sort(outermost_first, std::greater(), [&](std::int64_t axis) {
        return std::abs(prototype.strides()[axis]);
    });
    Shape stored;
    for (const std::int64_t axis : outermost_first) stored.push_back(shape[axis]);
    const Strides stored_strides = contiguous_strides(stored, dtype.size());
    Strides strides = shape;
    for (std::size_t i = 0; i < shape.size(); ++i) strides[outermost_first[i]] = stored_strides[i];
    return strides;
}

/// The form of a new array. Its strides are contiguous.
struct NewLayout {
    NewLayout(const Array& prototype, const LikeOptions& options)
        : shape(options.shape.value_or(prototype.shape())),
          dtype(options.dtype.value_or(prototype.dtype())) {
        checked_size(shape, dtype);
        if (options.order || shape.size() != prototype.ndim() || prototype.is_contiguous()) {
            strides = contiguous_strides(shape, dtype.size(), options.order.value_or(Order::c));
        } else if (prototype.is_contiguous(Order::fortran)) {
            strides = contiguous_strides(shape, dtype.size(), Order::fortran);
        } else {
            strides = strides_in_order_of(prototype, shape, dtype);
        }
    }

    Shape shape;
    DType dtype;
    Strides strides;
};

}  // namespace

Array empty_like(const ArrayArg& prototype, const LikeOptions& options) {
    const auto [shape, dtype, strides] = NewLayout(prototype, options);
    return Array(prototype.placement(), shape, dtype).as_strided(shape, strides);
}

Array full_like(const ArrayArg& prototype, const Scalar& value, const LikeOptions& options) {
    const auto [shape, dtype, strides] = NewLayout(prototype, options);
    const Node fill{Node::Kind::scalar, dtype};
    return compute({{&fill, 1}, 0, std::array{Operand(value.to(dtype))}}, prototype.placement(),
                   shape, strides);
}

Array zeros_like(const ArrayArg& prototype, const LikeOptions& options) {
    return full_like(prototype, 0, options);
}

Array ones_like(const ArrayArg& prototype, const LikeOptions& options) {
    return full_like(prototype, 1, options);
}

}  // namespace anycl
