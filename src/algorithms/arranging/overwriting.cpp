// fill_diagonal(), place() and putmask(), which write values that repeat as often as needed.
#include <algorithm>
#include <numeric>

#include <anycl/array/editing.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/indexing/take.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the views that hold the elements which fill_diagonal() sets, in their order.
std::vector<Array> diagonals_to_fill(const Array& array, bool wrap) {
    const Shape& shape = array.shape();
    const Strides& strides = array.strides();
    const std::int64_t step = std::accumulate(strides.begin(), strides.end(), std::int64_t{0});
    if (array.ndim() != 2) {
        if (array.ndim() > 2 && shape == Shape::filled(array.ndim(), shape[0]))
            return {array.as_strided(shape[0], step)};
        refuse(ErrorKind::value,
               "a diagonal needs two axes, or more of one length, but got the shape ",
               shape.to_string());
    }
    if (!wrap) return {diagonal(array)};
    const std::int64_t period = shape[1] + 1;
    const std::int64_t periods = shape[0] / period;
    return {array.as_strided({periods, shape[1]}, {period * strides[0], step}),
            diagonal(array.slice(Slice{periods * period}))};
}

/// Returns the mask as booleans in the array's shape.
Array mask_for_writing(const Array& array, const Array& mask) {
    if (mask.size() != array.size()) {
        refuse(ErrorKind::value, "the mask has ", text::counted(mask.size(), "element"),
               ", but the array has ", array.size());
    }
    return cast_if_needed(mask, DType::boolean).reshape(array.shape());
}

/// Copies the elements of `source` at which the mask is true. Both have the array's shape.
void copy_where(const Array& array, const Array& mask, const Array& source) {
    array.assign(where(mask, cast_if_needed(source, array.dtype()), array));
}

}  // namespace

void fill_diagonal(const ArrayArg& array, const Operand& values, bool wrap) {
    const std::vector<Array> diagonals = diagonals_to_fill(array, wrap);
    if (!values.array()) {
        for (const Array& each : diagonals) each.assign(values);
        return;
    }
    if (values.array()->size() == 0) return;
    std::int64_t total = 0;
    for (const Array& each : diagonals) total += each.size();
    Array rest = cycled(*values.array(), total);
    if (diagonals.size() > 1 && may_overlap(rest, array)) rest = rest.copy();
    for (const Array& each : diagonals) {
        each.assign(rest.slice(Slice{0, each.size()}).reshape(each.shape()));
        rest = rest.slice(Slice{each.size()});
    }
}

void place(const ArrayArg& array, const Array& mask, const Operand& values) {
    if (!values.array() || values.array()->size() == 1) {
        putmask(array, mask, values);
        return;
    }
    const Array is_set = mask_for_writing(array, mask);
    const Array flat = values.array()->ravel();
    if (flat.size() == 0) {
        if (any(is_set).item().as<bool>()) refuse(ErrorKind::value, "there are no values to place");
        return;
    }
    const Array ranks = cumsum(is_set, {}, counter_up_to(std::max(array.size(), flat.size())));
    const Array positions = (ranks - 1) % flat.size();
    copy_where(array, is_set, take_in_bounds(flat, positions, 0).reshape(array.shape()));
}

void putmask(const ArrayArg& array, const Array& mask, const Operand& values) {
    const Array is_set = mask_for_writing(array, mask);
    if (!values.array()) {
        array.set({is_set}, values);
    } else if (values.array()->shape() == array.shape()) {
        copy_where(array, is_set, *values.array());
    } else if (values.array()->size() > 0) {
        copy_where(array, is_set, cycled(*values.array(), array.size()).reshape(array.shape()));
    }
}

}  // namespace anycl
