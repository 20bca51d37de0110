// Cholesky's factorisation on the device.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns the lower factors in C order, from the lower triangles of a stack with three axes. It
/// waits for the device, and throws if a matrix is not positive definite. As in NumPy, a NaN in a
/// matrix is no such error, and spreads through its factor.
Array cholesky_on_device(const Array& matrices);

}  // namespace anycl::engine
