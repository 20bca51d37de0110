// The host code for order.cl.
#pragma once

#include "array/codegen/spec_cache.hpp"

namespace anycl::engine {

/// Throws for a record type, which has no order.
void require_order(DType dtype);

/// Adds the functions of order.cl to a kernel spec, for elements of this type.
KernelSpec& declare_order(KernelSpec& spec, DType dtype);

/// Returns the array in C order with this type. It copies only if it must.
Array contiguous_as(const Array& array, DType dtype);

}  // namespace anycl::engine
