#include "algorithms/linalg/stacks.hpp"

#include <limits>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>

#include "array/device/submit.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

/// Returns the distance between columns of this length. The fastest products need it aligned, and a
/// large power of two would crowd a row's elements into few of a cache's sets.
std::int64_t column_pitch(std::int64_t rows) {
    constexpr std::int64_t granule = 16;
    if (rows <= 128) return rows;
    return (divide_up(rows, granule) | 1) * granule;
}

DType inexact_type_of(const Array& array) {
    const DType dtype = array.dtype();
    if (dtype == DType::float16 || dtype.kind() == Kind::record)
        refuse(ErrorKind::type, "matrices of ", dtype.name(), " cannot be factored");
    return dtype.is_inexact() ? dtype : DType::float64;
}

}  // namespace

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

Array flat_stack(const Array& matrices, DType dtype) {
    return cast_if_needed(matrices, dtype)
        .reshape({count_of(matrices), rows_of(matrices), columns_of(matrices)});
}

Array with_batch(const Array& results, const Shape& batch) {
    if (!results.storage()) return results;
    Shape shape = batch;
    for (std::size_t axis = 1; axis < results.ndim(); ++axis)
        shape.push_back(results.shape()[axis]);
    return results.reshape(shape);
}

Array column_major_scratch(const Placement& placement, const Shape& shape, DType dtype) {
    const std::int64_t rows = shape[1];
    const Shape padded{shape[0], shape[2], column_pitch(rows)};
    return matrix_transpose(
        block_of(scratch(placement, padded.product(), dtype).reshape(padded), {}, {0, rows}));
}

Array column_major_copy(const Array& stack) {
    Array copy = column_major_scratch(stack.placement(), stack.shape(), stack.dtype());
    copy.assign(stack);
    return copy;
}

Array with_aligned_elements(const Array& array) {
    std::int64_t bits = array.offset() | array.storage()->low_address_bits();
    for (const std::int64_t stride : array.strides()) bits |= stride;
    return bits % array.dtype().size() == 0 ? array : array.copy(Order::c);
}

Array identities(const Array& model, std::int64_t rows, std::int64_t columns) {
    return eye(model.placement(), {rows, columns}, model.dtype())
        .broadcast_to(stack_of(batch_of(model), rows, columns));
}

Array adjoint_of(const Array& matrices) { return matrix_transpose(conjugate_if_complex(matrices)); }

void require_matrices(const char* function, const Array& array) {
    if (array.ndim() >= 2) return;
    refuse(ErrorKind::linear_algebra, function,
           " needs at least two dimensions, but got the shape ", array.shape().to_string());
}

void require_square_matrices(const char* function, const Array& array) {
    require_matrices(function, array);
    if (rows_of(array) == columns_of(array)) return;
    refuse(ErrorKind::linear_algebra, function, " needs square matrices, but got the shape ",
           array.shape().to_string());
}

DType factoring_type(const Array& first) { return factoring_type(first, first); }

DType factoring_type(const Array& first, const Array& second) {
    return device_state_of(first.placement())
        .demote_if_unsupported(promote(inexact_type_of(first), inexact_type_of(second)));
}

double epsilon_of(DType dtype) {
    if (dtype == DType::float16) return 0x1p-10;
    return dtype.part() == DType::float32 ? std::numeric_limits<float>::epsilon()
                                          : std::numeric_limits<double>::epsilon();
}

}  // namespace anycl::engine
