#pragma once

#include "arrays.hpp"

namespace anycl::python {

/// Returns the operation for a value of `_core.operations`, or raises IndexError.
Operation operation_at(std::size_t index);

}  // namespace anycl::python
