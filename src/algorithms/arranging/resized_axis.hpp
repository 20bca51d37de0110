// What the functions share whose result is their operand with a longer or shorter axis.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns Fortran's order if the array is contiguous in that alone, and otherwise C's.
inline Order order_kept_from(const Array& array) {
    return array.is_contiguous(Order::fortran) && !array.is_contiguous() ? Order::fortran
                                                                         : Order::c;
}

/// Allocates an array of the shape and order of `model`, but with `length` elements along an axis.
inline Array empty_with_length(const Array& model, std::size_t axis, std::int64_t length,
                               DType dtype) {
    Shape shape = model.shape();
    shape[axis] = length;
    return {model.placement(), shape, dtype, order_kept_from(model)};
}

}  // namespace anycl::engine
