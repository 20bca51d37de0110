// Helpers for stacks of matrices, whose last two axes are the rows and the columns.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

inline std::int64_t rows_of(const Array& matrices) { return matrices.shape()[matrices.ndim() - 2]; }
inline std::int64_t columns_of(const Array& matrices) { return matrices.shape().back(); }
/// Returns the lengths of the axes that number the matrices.
Shape batch_of(const Array& matrices);
inline std::int64_t count_of(const Array& matrices) { return batch_of(matrices).product(); }
Shape stack_of(Shape batch, std::int64_t rows, std::int64_t columns);

/// Returns a view of these rows and columns of each matrix.
inline Array block_of(const Array& matrices, Slice rows, Slice columns) {
    return matrices.slice({Ellipsis{}, rows, columns});
}

/// Returns the matrices, cast to `dtype`, with one axis to number them.
Array flat_stack(const Array& matrices, DType dtype);
/// Replaces the first axis of a result for a flat stack by `batch`. A null array stays null.
Array with_batch(const Array& results, const Shape& batch);

/// Both return temporaries with three axes, whose columns are dense, and aligned if they are long.
Array column_major_scratch(const Placement& placement, const Shape& shape, DType dtype);
Array column_major_copy(const Array& stack);
/// Returns the array, or a copy if a kernel could not load its elements through a typed pointer.
Array with_aligned_elements(const Array& array);

/// Returns a view of one identity matrix for each matrix of `model`, with its type and placement.
Array identities(const Array& model, std::int64_t rows, std::int64_t columns);
/// Returns the conjugate transposes.
Array adjoint_of(const Array& matrices);

/// Waits for the device, and returns the only element.
inline bool is_true(const Array& condition) { return condition.item().as<bool>(); }

/// Both throw the error that NumPy's `linalg` raises. `function` is named in the message.
void require_matrices(const char* function, const Array& array);
void require_square_matrices(const char* function, const Array& array);
/// Returns the type in which these arrays are factored. It refuses float16 and records.
DType factoring_type(const Array& first);
DType factoring_type(const Array& first, const Array& second);
/// Returns the distance from 1 to the next number of a real or complex type.
double epsilon_of(DType dtype);

}  // namespace anycl::engine
