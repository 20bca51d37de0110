// The host's side of order.cl.
#pragma once

#include "array/codegen/spec_cache.hpp"

namespace anycl::engine {

/// Refuses records.
void require_order(DType dtype);

/// Gives a kernel spec the functions of order.cl, for elements of this type.
KernelSpec& declare_order(KernelSpec& spec, DType dtype);

/// The array as a contiguous one of this type, which is a copy only if it must be.
Array contiguous_as(const Array& array, DType dtype);

}  // namespace anycl::engine
