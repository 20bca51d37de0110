// Cholesky's factorisation on the device.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Replaces the lower triangles of Hermitian matrices by their factors, and leaves the elements
/// above undefined. The stack comes from column_major_copy(). A matrix that is not positive
/// definite gets a zero on its diagonal.
void factor_hermitian(const Array& matrices);

}  // namespace anycl::engine
