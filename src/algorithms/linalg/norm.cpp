// Norms of vectors and matrices.
#include <cmath>

#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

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

Array vector_norm(const Array& array, double order, const Axes& axes) {
    if (order == 0) return sum(array != 0, {axes}).astype(array.dtype().part());
    const Array magnitudes = absolute(array);
    if (std::isinf(order))
        return order > 0 ? largest_magnitude(magnitudes, axes) : min(magnitudes, {axes});
    if (order == 1) return sum(magnitudes, {axes});
    return power(sum(power(magnitudes, order), {axes}), 1 / order);
}

Array matrix_norm(const Array& array, double order, const Axes& axes) {
    if (std::abs(order) == 2) {
        refuse(ErrorKind::type, "the matrix norm of order ", static_cast<int>(order),
               " needs singular values, which have no version for device arrays; "
               "compute it from a copy on the host");
    }
    if (std::abs(order) != 1 && !std::isinf(order)) {
        refuse(ErrorKind::value, "the order of a matrix norm must be 1, -1, inf or -inf, but got ",
               std::to_string(order));
    }
    const Array sums =
        sum(absolute(array), {.axes = axes[std::isinf(order) ? 1 : 0], .keep_dims = true});
    return order > 0 ? largest_magnitude(sums, axes) : min(sums, {axes});
}

}  // namespace

Array norm(const ArrayArg& array, const NormOptions& options) {
    const Axes axes =
        options.axes ? normalized_axes(*options.axes, array.ndim()) : every_axis(array.ndim());
    const bool is_vector = axes.size() == 1;
    if (!is_vector && axes.size() != 2 && (options.order || options.axes))
        refuse(ErrorKind::value, "a norm is taken over one axis or two, but got ", axes.size());
    const Array numbers = array.dtype().is_inexact() ? Array(array) : array * 1.0;
    Array result;
    if (!options.order || (is_vector && *options.order == 2)) {
        result = euclidean_norm(numbers, axes);
    } else if (is_vector) {
        result = vector_norm(numbers, *options.order, axes);
    } else {
        result = matrix_norm(numbers, *options.order, axes);
    }
    return options.keep_dims ? result.reshape(with_unit_axes(array.shape(), axes)) : result;
}

}  // namespace anycl
