#include <anycl/array/creation.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/linalg/tiled_product.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

Shape batch_of(const Array& matrices) {
    Shape batch = matrices.shape();
    batch.erase(batch.size() - 1);
    batch.erase(batch.size() - 1);
    return batch;
}

Shape stack_of(Shape batch, std::int64_t rows, std::int64_t columns) {
    batch.push_back(rows);
    batch.push_back(columns);
    return batch;
}

std::int64_t rows_of(const Array& matrices) { return matrices.shape()[matrices.ndim() - 2]; }
std::int64_t columns_of(const Array& matrices) { return matrices.shape().back(); }

/// Multiplies matrices of any type that is not complex. Signed and unsigned integers wrap alike, so
/// they share kernels.
Array real_product(const Array& left, const Array& right, const Shape& batch, DType dtype) {
    const DType wrapping = dtype.size() == 8 ? DType::uint64 : DType::uint32;
    const DType working = dtype.is_inexact() ? compute_type(dtype) : wrapping;
    const auto recast = [](const Array& array, DType to) {
        const bool has_same_bits =
            array.dtype().is_integer() && to.is_integer() && array.dtype().size() == to.size();
        return has_same_bits ? array.view(to) : cast_if_needed(array, to);
    };
    const auto prepared = [&](const Array& array) {
        return recast(array, working)
            .broadcast_to(stack_of(batch, rows_of(array), columns_of(array)));
    };
    return recast(tiled_product(prepared(left), prepared(right)), dtype);
}

/// Computes a complex product as a real one of twice the depth and width, which takes no more
/// multiplications. The two parts of a left element multiply a row of the right operand and that
/// row times i.
Array complex_product(const Array& left, const Array& right, const Shape& batch, DType dtype) {
    const Array rows = cast_if_needed(right, dtype);
    const Array doubled(right.placement(),
                        stack_of(batch_of(right), 2 * rows_of(right), columns_of(right)), dtype);
    doubled.slice({Ellipsis{}, Slice{0, {}, 2}, Slice{}}).assign(rows);
    const Array times_i = doubled.slice({Ellipsis{}, Slice{1, {}, 2}, Slice{}});
    evaluate(Operation::negative, std::array{Operand(rows.imag())}, times_i.real());
    times_i.imag().assign(rows.real());
    const DType part = dtype.part();
    return real_product(cast_if_needed(left, dtype).contiguous().view(part), doubled.view(part),
                        batch, part)
        .view(dtype);
}

/// Both operands must have at least two dimensions.
Array matrix_product(const Array& left, const Array& right, DType dtype) {
    const Shape batch = broadcast_shapes(batch_of(left), batch_of(right));
    const Shape shape = stack_of(batch, rows_of(left), columns_of(right));
    if (left.size() == 0 || right.size() == 0) return zeros(left.placement(), shape, dtype);

    // A stack times one matrix is one tall product, if the rows are evenly spaced.
    if (left.ndim() > 2 && batch_of(right).product() == 1) {
        const Shape tall{left.size() / columns_of(left), columns_of(left)};
        if (strides_for_reshape(left, tall)) {
            return matrix_product(left.reshape(tall),
                                  right.reshape({rows_of(right), columns_of(right)}), dtype)
                .reshape(shape);
        }
    }

    // Tiling pays by reusing each element many times, which vectors and tiny matrices cannot do.
    const std::int64_t min_result = stream_of(left.placement()).traits().tuning.min_tiled_product;
    if (rows_of(left) == 1 || columns_of(right) == 1 ||
        rows_of(left) * columns_of(right) < min_result) {
        return sum_of_products(left.slice({Ellipsis{}, NewAxis{}}),
                               right.slice({Ellipsis{}, NewAxis{}, Slice{}, Slice{}}),
                               {.axes = -2, .dtype = dtype});
    }
    return (dtype.kind() == Kind::complex ? complex_product : real_product)(left, right, batch,
                                                                            dtype);
}

}  // namespace

Array matmul(const Array& left, const Array& right) {
    const auto refuse_shapes = [&](const auto&... reason) {
        refuse(ErrorKind::value, "matmul cannot multiply the shapes ", left.shape().to_string(),
               " and ", right.shape().to_string(), ": ", reason...);
    };
    if (left.ndim() == 0 || right.ndim() == 0) refuse_shapes("use * for a single number");
    const std::array<Operand, 2> operands{left, right};
    const Placement& placement = placement_of(operands);
    const DType dtype = stream_of(placement).device_state().demote_if_unsupported(
        promote(left.dtype(), right.dtype()));
    if (dtype.kind() == Kind::record) refuse(ErrorKind::type, "matmul takes numbers, not records");

    const Array rows = (left.ndim() == 1 ? left.slice(NewAxis{}) : left).with_placement(placement);
    const Array columns =
        (right.ndim() == 1 ? right.slice({Slice{}, NewAxis{}}) : right).with_placement(placement);
    if (columns_of(rows) != rows_of(columns))
        refuse_shapes("rows of ", columns_of(rows), " meet columns of ", rows_of(columns));

    Array product = matrix_product(rows, columns, dtype);
    if (left.ndim() == 1) product = product.slice({Ellipsis{}, 0, Slice{}});
    return right.ndim() == 1 ? product.slice({Ellipsis{}, 0}) : product;
}

}  // namespace anycl
