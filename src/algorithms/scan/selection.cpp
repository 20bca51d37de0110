// The functions that count, locate or select by nonzero elements, and have no kernel of their own.
#include <anycl/array/indexing.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/scans.hpp>

#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

Array as_booleans(const Array& array) {
    return array.dtype() == DType::boolean ? array : array.astype(DType::boolean);
}

}  // namespace

Array count_nonzero(const ArrayArg& array, const ReduceOptions& options) {
    return sum(as_booleans(array), options);
}

Array argwhere(const ArrayArg& array) {
    if (array.ndim() == 0) return {array.placement(), {flatnonzero(array).size(), 0}, DType::int64};
    return stack(nonzero(array), 1);
}

Array compress(const Array& values, const Array& mask, std::int64_t axis) {
    using namespace engine;
    if (mask.ndim() != 1)
        refuse(ErrorKind::value, "the mask must have one dimension, but has ", mask.ndim());
    const Array slices = atleast_1d(values);
    checked_axis(axis, slices.ndim());
    if (slices.shape() == mask.shape()) return compress(slices, mask);
    return take(slices, flatnonzero(mask), axis);
}

Array extract(const ArrayArg& values, const Array& mask) {
    return compress(values.ravel(), mask.ravel(), 0);
}

}  // namespace anycl
