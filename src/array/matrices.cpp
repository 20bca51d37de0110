// Diagonal and triangular matrices, and coordinate grids.
#include <algorithm>
#include <cstdlib>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>

#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the rows and columns that `shape` stands for. A single size stands for both.
Shape matrix_shape(const Shape& shape) {
    if (shape.size() != 1 && shape.size() != 2)
        refuse(ErrorKind::value, "a matrix needs one or two sizes, but got ", shape.to_string());
    return {shape[0], shape.back()};
}

/// Returns the shape of the last two axes. As in NumPy, a vector is each row of a square matrix.
Shape shape_of_each_matrix(const Array& matrices) {
    Shape shape = matrices.shape();
    while (shape.size() > 2) shape.erase(0);
    return matrix_shape(shape);
}

/// Returns whether each element lies below diagonal `k`, or on it if `is_inclusive`.
Array lower_triangle_mask(const Placement& placement, const Shape& shape, std::int64_t k,
                          bool is_inclusive) {
    // All diagonals beyond the matrix give the same mask, and the clamp prevents an overflow.
    const std::int64_t first = std::clamp(k, -shape[0], shape[1]) - (is_inclusive ? 0 : 1);
    const Array last_columns = arange(placement, first, first + shape[0]);
    return last_columns.slice({Slice{}, NewAxis{}}) >= arange(placement, 0, shape[1]);
}

}  // namespace

Array eye(const Placement& placement, const Shape& shape, DType dtype, std::int64_t k) {
    Array result = zeros(placement, matrix_shape(shape), dtype);
    diagonal(result, k).assign(1);
    return result;
}

Array tri(const Placement& placement, const Shape& shape, DType dtype, std::int64_t k) {
    const Shape sizes = matrix_shape(shape);
    checked_size(sizes, dtype);
    const Array mask = lower_triangle_mask(placement, sizes, k, true);
    return dtype == DType::boolean ? mask : mask.astype(dtype);
}

Array diag(const ArrayArg& array, std::int64_t k) {
    if (array.ndim() == 2) return diagonal(array, k);
    if (array.ndim() != 1) {
        refuse(ErrorKind::value, "diag takes a vector or a matrix, but got the shape ",
               array.shape().to_string());
    }
    // A larger offset makes the matrix too big as well, and the clamp prevents an overflow.
    constexpr std::int64_t limit = std::int64_t{1} << 32;
    const std::int64_t size = array.size() + std::abs(std::clamp(k, -limit, limit));
    Array result = zeros(array.placement(), {size, size}, array.dtype());
    diagonal(result, k).assign(array);
    return result;
}

Array tril(const ArrayArg& matrices, std::int64_t k) {
    const Shape shape = shape_of_each_matrix(matrices);
    return where(lower_triangle_mask(matrices.placement(), shape, k, true), matrices,
                 Scalar(0).to(matrices.dtype()));
}

Array triu(const ArrayArg& matrices, std::int64_t k) {
    const Shape shape = shape_of_each_matrix(matrices);
    return where(lower_triangle_mask(matrices.placement(), shape, k, false),
                 Scalar(0).to(matrices.dtype()), matrices);
}

std::vector<Array> meshgrid(const ArrayListArg& vectors, const MeshgridOptions& options) {
    const bool swaps_first_two = options.cartesian && vectors.size() > 1;
    std::vector<Array> grids;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        Shape shape = Shape::filled(vectors.size(), 1);
        shape[swaps_first_two && i < 2 ? 1 - i : i] = vectors[i].size();
        grids.push_back(vectors[i].reshape(shape));
    }
    if (!options.sparse) grids = broadcast_arrays(grids);
    if (options.copy) {
        for (Array& grid : grids) grid = grid.copy(Order::c);
    }
    return grids;
}

}  // namespace anycl
