// Norms of vectors and matrices.
#include <cmath>

#include <anycl/array/linalg.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "array/axes.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the maximum, which is 0 where there are no magnitudes.
Array largest_magnitude(const Array& magnitudes, const Axes& axes) {
    return magnitudes.size() == 0 ? sum(magnitudes, {axes}) : max(magnitudes, {axes});
}

Array euclidean_norm(const Array& array, const Axes& axes) {
    // The square of a float16 overflows early, so the result is rounded only after the root.
    const DType working = promote(array.dtype(), DType::float32);
    const Array squares = sum_of_products(array, array, {.axes = axes, .dtype = working}, true);
    const Array root = sqrt(squares.real());
    return root.dtype() == array.dtype().part() ? root : root.astype(array.dtype().part());
}

Array p_norm(const Array& array, double order, const Axes& axes) {
    if (order == 2) return euclidean_norm(array, axes);
    if (order == 0) return sum(array != 0, {axes}).astype(array.dtype().part());
    const Array magnitudes = absolute(array);
    if (std::isinf(order))
        return order > 0 ? largest_magnitude(magnitudes, axes) : min(magnitudes, {axes});
    if (order == 1) return sum(magnitudes, {axes});
    return power(sum(power(magnitudes, order), {axes}), 1 / order);
}

Array singular_values_over(const Array& array, const Axes& axes) {
    return linalg::svdvals(moveaxis(array, axes, {-2, -1}));
}

Array numbered_matrix_norm(const Array& array, double order, const Axes& axes) {
    if (order == 2) return largest_magnitude(singular_values_over(array, axes), -1);
    if (order == -2) return min(singular_values_over(array, axes), {.axes = -1});
    if (std::abs(order) != 1 && !std::isinf(order)) {
        refuse(ErrorKind::value,
               "the order of a matrix norm must be 1, 2, inf or one of their negatives, but got ",
               std::to_string(order));
    }
    const Array sums =
        sum(absolute(array), {.axes = axes[std::isinf(order) ? 1 : 0], .keep_dims = true});
    return order > 0 ? largest_magnitude(sums, axes) : min(sums, {axes});
}

Array as_inexact(const Array& array) { return array.dtype().is_inexact() ? array : array * 1.0; }

Axes axes_or_all(const std::optional<Axes>& axes, const Array& array) {
    return axes ? normalized_axes(*axes, array.ndim()) : every_axis(array.ndim());
}

}  // namespace

Array linalg::vector_norm(const Array& a, double order, const std::optional<Axes>& axes,
                          bool keep_dims) {
    const Axes reduced = axes_or_all(axes, a);
    const Array result = p_norm(as_inexact(a), order, reduced);
    return keep_dims ? result.reshape(with_unit_axes(a.shape(), reduced)) : result;
}

Array linalg::matrix_norm(const Array& a, const MatrixOrder& order, const Axes& axes,
                          bool keep_dims) {
    const Axes reduced = normalized_axes(axes, a.ndim());
    if (reduced.size() != 2)
        refuse(ErrorKind::value, "a matrix norm is taken over two axes, but got ", reduced.size());
    const Array numbers = as_inexact(a);
    Array result;
    if (const double* number = std::get_if<double>(&order)) {
        result = numbered_matrix_norm(numbers, *number, reduced);
    } else if (std::get<NamedOrder>(order) == NamedOrder::nuclear) {
        result = sum(singular_values_over(numbers, reduced), {.axes = -1});
    } else {
        result = euclidean_norm(numbers, reduced);
    }
    return keep_dims ? result.reshape(with_unit_axes(a.shape(), reduced)) : result;
}

Array norm(const ArrayArg& array, const NormOptions& options) {
    const Axes axes = axes_or_all(options.axes, array);
    if (axes.size() != 1 && axes.size() != 2 && (options.order || options.axes))
        refuse(ErrorKind::value, "a norm is taken over one axis or two, but got ", axes.size());
    if (options.order && axes.size() == 2)
        return linalg::matrix_norm(array, *options.order, axes, options.keep_dims);
    return linalg::vector_norm(array, options.order.value_or(2), axes, options.keep_dims);
}

}  // namespace anycl
