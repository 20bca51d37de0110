// kron(), cross(), matvec() and vecmat(), which reduce to elementwise work or to einsum().
#include <anycl/array/contractions.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>

#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns views of the components of the vectors along an axis.
std::vector<Array> cross_components(const Array& vectors, std::int64_t axis) {
    if (vectors.ndim() == 0) refuse(ErrorKind::value, "cross takes vectors, but got a 0-d array");
    const Array moved = moveaxis(vectors, axis, -1);
    const std::int64_t length = moved.shape().back();
    if (length != 2 && length != 3)
        refuse(ErrorKind::value, "cross takes vectors of 2 or 3 components, but got ", length);
    std::vector<Array> components;
    for (std::int64_t i = 0; i < length; ++i) components.push_back(moved.slice({Ellipsis{}, i}));
    return components;
}

/// Unlike einsum(), these products do not broadcast the axis that they sum over.
void require_matrices_and_vectors(std::string_view name, const Array& matrices,
                                  std::size_t axis_from_end, const Array& vectors) {
    if (matrices.ndim() >= 2 && vectors.ndim() >= 1 &&
        matrices.shape()[matrices.ndim() - axis_from_end] == vectors.shape().back())
        return;
    refuse(ErrorKind::value, name, " cannot multiply matrices of the shape ",
           matrices.shape().to_string(), " and vectors of the shape ", vectors.shape().to_string());
}

}  // namespace

Array kron(const ArrayArg& left, const Array& right) {
    const std::size_t ndim = std::max(left.ndim(), right.ndim());
    const Shape blocks = with_leading_axes(left, ndim).shape();
    const Shape block = with_leading_axes(right, ndim).shape();
    Shape shape;
    Shape left_shape;
    Shape right_shape;
    // The operands' axes alternate. Those of length 1 are left out, to stay within the limit.
    const auto add_axis = [&](std::int64_t left_length, std::int64_t right_length) {
        if (left_length * right_length == 1) return;
        left_shape.push_back(left_length);
        right_shape.push_back(right_length);
    };
    for (std::size_t axis = 0; axis < ndim; ++axis) {
        shape.push_back(blocks[axis] * block[axis]);
        add_axis(blocks[axis], 1);
        add_axis(1, block[axis]);
    }
    return (left.reshape(left_shape) * right.reshape(right_shape)).reshape(shape);
}

Array cross(const ArrayArg& left, const Array& right, const CrossAxes& axes) {
    const std::vector<Array> a = cross_components(left, axes.left);
    const std::vector<Array> b = cross_components(right, axes.right);
    // An absent component takes no part, since a zero in its place would turn infinities into NaN.
    const auto component = [&](std::size_t i, std::size_t j) -> Array {
        if (i >= a.size() || j >= b.size()) return -(a[j] * b[i]);
        if (j >= a.size() || i >= b.size()) return a[i] * b[j];
        return a[i] * b[j] - a[j] * b[i];
    };
    if (a.size() == 2 && b.size() == 2) return component(0, 1);
    return moveaxis(stack({component(1, 2), component(2, 0), component(0, 1)}, -1), -1,
                    axes.result);
}

Array matvec(const ArrayArg& matrices, const Array& vectors) {
    require_matrices_and_vectors("matvec", matrices, 1, vectors);
    return einsum("...ij,...j->...i", {matrices, vectors});
}

Array vecmat(const ArrayArg& vectors, const Array& matrices) {
    require_matrices_and_vectors("vecmat", matrices, 2, vectors);
    return einsum("...i,...ij->...j", {engine::conjugate_if_complex(vectors), matrices});
}

}  // namespace anycl
