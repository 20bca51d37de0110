// The products that reduce to matmul(), to sum_of_products() or to a multiplication.
#include <algorithm>
#include <numeric>
#include <string>

#include <anycl/array/contractions.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/contractions/slabs.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns a matrix whose rows run over the `kept` axes and whose columns run over the `summed`.
Array as_matrix(const Array& array, const Axes& kept, const Axes& summed) {
    return array.transpose(joined_dims(kept, summed))
        .reshape({lengths_of(array, kept).product(), lengths_of(array, summed).product()});
}

/// Returns the subscripts with which einsum() does what tensordot() does.
std::string tensordot_subscripts(std::size_t left_ndim, std::size_t right_ndim,
                                 const Axes& left_summed, const Axes& right_summed) {
    std::string left(left_ndim, ' ');
    std::string right(right_ndim, ' ');
    std::iota(left.begin(), left.end(), 'a');
    std::iota(right.begin(), right.end(), 'A');
    for (std::size_t i = 0; i < left_summed.size(); ++i)
        right[right_summed[i]] = left[left_summed[i]];
    std::string kept;
    for (const std::int64_t axis : other_axes(left_summed, left_ndim)) kept += left[axis];
    for (const std::int64_t axis : other_axes(right_summed, right_ndim)) kept += right[axis];
    return left + ',' + right + "->" + kept;
}

}  // namespace

Array dot(const ArrayArg& left, const Array& right) {
    if (left.ndim() == 0 || right.ndim() == 0) return left * right;
    return right.ndim() <= 2 ? matmul(left, right) : tensordot(left, right, -1, -2);
}

Array inner(const ArrayArg& left, const Array& right) {
    if (left.ndim() == 0 || right.ndim() == 0) return left * right;
    return tensordot(left, right, -1, -1);
}

Array outer(const ArrayArg& left, const Array& right) {
    return expand_dims(left.ravel(), 1) * right.ravel();
}

Array vecdot(const ArrayArg& left, const Array& right, std::int64_t axis) {
    const Array first = moveaxis(left, axis, -1);
    const Array second = moveaxis(right, axis, -1);
    if (first.shape().back() != second.shape().back()) {
        refuse(ErrorKind::value, "a dot product needs vectors of one length, but got ",
               first.shape().back(), " and ", second.shape().back());
    }
    return sum_of_products(first, second, {.axes = -1}, true);
}

Array vdot(const ArrayArg& left, const Array& right) { return vecdot(left.ravel(), right.ravel()); }

Array tensordot(const ArrayArg& left, const Array& right, const Axes& left_axes,
                const Axes& right_axes) {
    const Axes left_summed = normalized_axes(left_axes, left.ndim());
    const Axes right_summed = normalized_axes(right_axes, right.ndim());
    if (lengths_of(left, left_summed) != lengths_of(right, right_summed)) {
        refuse(ErrorKind::value, "the axes ", left_summed.to_string(), " of the shape ",
               left.shape().to_string(), " do not match the axes ", right_summed.to_string(),
               " of the shape ", right.shape().to_string());
    }
    const Axes left_kept = other_axes(left_summed, left.ndim());
    const Axes right_kept = other_axes(right_summed, right.ndim());
    const Shape shape = joined_dims(lengths_of(left, left_kept), lengths_of(right, right_kept));
    // Merging axes may copy an operand, so einsum() cuts up one whose elements overlap much.
    if (static_cast<double>(std::max(left.size(), right.size())) >
        temporary_limit({left, right}, static_cast<double>(shape.product()))) {
        return einsum(tensordot_subscripts(left.ndim(), right.ndim(), left_summed, right_summed),
                      {left, right}, {.order = Order::c});
    }
    const Array product = matmul(as_matrix(left, left_kept, left_summed),
                                 as_matrix(right, right_kept, right_summed).transpose());
    return product.reshape(shape);
}

Array tensordot(const ArrayArg& left, const Array& right, std::int64_t count) {
    if (count > 0) checked_axis(-count, left.ndim());
    Axes left_axes;
    Axes right_axes;
    for (std::int64_t i = 0; i < count; ++i) {
        left_axes.push_back(i - count);
        right_axes.push_back(i);
    }
    return tensordot(left, right, left_axes, right_axes);
}

Array trace(const ArrayArg& array, std::int64_t offset, std::int64_t row_axis,
            std::int64_t column_axis, std::optional<DType> dtype) {
    return sum(diagonal(array, offset, row_axis, column_axis), {.axes = -1, .dtype = dtype});
}

}  // namespace anycl
