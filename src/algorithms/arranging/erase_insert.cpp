// erase(), insert() and trim_zeros(), which make an axis shorter or longer.
#include <cstdlib>

#include <anycl/array/creation.hpp>
#include <anycl/array/editing.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/arranging/resized_axis.hpp"
#include "algorithms/indexing/take.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/slicing.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Copies the array, with `count` undefined slices in place of those from `start` up to `stop`.
Array spliced(const Array& array, std::size_t axis, std::int64_t start, std::int64_t stop,
              std::int64_t count) {
    const std::int64_t length = array.shape()[axis] - (stop - start) + count;
    Array result = empty_with_length(array, axis, length, array.dtype());
    slice_along(result, axis, Slice{0, start}).assign(slice_along(array, axis, Slice{0, start}));
    slice_along(result, axis, Slice{start + count}).assign(slice_along(array, axis, Slice{stop}));
    return result;
}

/// Returns the array in an index, or null for a position or a Slice. It refuses any other index.
const Array* array_of_places(const Index& where) {
    if (where.as<Ellipsis>() || where.as<NewAxis>())
        refuse(ErrorKind::index, "a position, a slice or an array is needed to say where");
    return where.as<const Array*>() ? *where.as<const Array*>() : nullptr;
}

Array erase_scattered(const Array& array, const Index& where, std::size_t axis) {
    const Array is_kept = ones(array.placement(), array.shape()[axis], DType::boolean);
    is_kept.set({where}, false);
    const Array kept = array.ndim() == 1 ? compress(array, is_kept)
                                         : take_in_bounds(array, flatnonzero(is_kept), axis);
    return kept.contiguous(order_kept_from(array));
}

/// Inserts all of `values` before one position. Its axis `counting_axis` counts the new slices.
Array insert_at(const Array& array, std::int64_t position, const Operand& values, std::size_t axis,
                std::size_t counting_axis) {
    const std::int64_t length = array.shape()[axis];
    if (position < -length || position > length)
        refuse_position(std::to_string(position), axis, length);
    const std::int64_t start = position < 0 ? position + length : position;
    Array slices;
    if (values.array()) {
        slices =
            moveaxis(with_leading_axes(*values.array(), array.ndim()),
                     static_cast<std::int64_t>(counting_axis), static_cast<std::int64_t>(axis));
    }
    const std::int64_t count = values.array() ? slices.shape()[axis] : 1;
    Array result = spliced(array, axis, start, start, count);
    slice_along(result, axis, Slice{start, start + count}).assign(values.array() ? slices : values);
    return result;
}

/// Returns where the new slices end up: each is pushed on by those that are inserted before it.
Array targets_of_insertions(const Array& positions, std::int64_t length, std::size_t axis) {
    const Array outside = positions[(positions < -length) | (positions > length)];
    if (outside.size() > 0)
        refuse_position(std::to_string(outside[0].item().as<std::int64_t>()), axis, length);
    Array targets = where(positions < 0, positions + length, positions);
    const Array order = argsort(targets);
    targets.set({order},
                take_in_bounds(targets, order, 0) + arange(targets.placement(), 0, order.size()));
    return targets;
}

Array insert_scattered(const Array& array, const Array& positions, const Operand& values,
                       std::size_t axis) {
    const std::int64_t length = array.shape()[axis];
    const std::int64_t total = length + positions.size();
    const Array targets = targets_of_insertions(positions, length, axis);
    Array result;
    if (length == 0) {
        result = empty_with_length(array, axis, total, array.dtype());
    } else {
        // Each new slice starts as a copy of an old neighbour, so that one gather fills the result.
        const Array is_old = ones(array.placement(), total, DType::boolean);
        is_old.set({targets}, false);
        const Array sources = maximum(cumsum(is_old, 0, counter_up_to(total)) - 1, 0);
        result = take_in_bounds(array, sources, axis).contiguous(order_kept_from(array));
    }
    std::vector<Index> subscript(axis, Slice{});
    subscript.emplace_back(targets);
    result.set(subscript, values);
    return result;
}

/// Returns the int64 positions that a Slice, an array or a mask stands for in insert().
Array places_to_insert(const Array& array, const Index& where, std::size_t axis) {
    if (const auto* slice = where.as<Slice>()) {
        const auto [start, step, count] = slice->in(array.shape()[axis]);
        return arange(array.placement(), start, start + count * step, step);
    }
    const Array given = array_of_places(where)->with_placement(array.placement());
    const bool is_mask = given.dtype() == DType::boolean;
    if (given.ndim() > 1 || (is_mask && given.ndim() == 0)) {
        refuse(ErrorKind::value,
               "insert takes a vector of positions or booleans, but got the shape ",
               given.shape().to_string());
    }
    if (is_mask) return flatnonzero(given);
    if (!given.dtype().is_integer())
        refuse(ErrorKind::index, "positions must be integers, but got ", given.dtype().name());
    return cast_if_needed(given, DType::int64);
}

}  // namespace

Array erase(const ArrayArg& array, const Index& where, std::optional<std::int64_t> axis) {
    if (!axis) return erase(array.ravel(), where, 0);
    const std::size_t along = checked_axis(*axis, array.ndim());
    const std::int64_t length = array.shape()[along];
    if (const auto* position = where.as<std::int64_t>()) {
        if (*position < -length || *position >= length)
            refuse_position(std::to_string(*position), along, length);
        const std::int64_t start = *position < 0 ? *position + length : *position;
        return spliced(array, along, start, start + 1, 0);
    }
    if (const auto* slice = where.as<Slice>()) {
        const auto [first, step, count] = slice->in(length);
        if (count == 0) return array.copy(order_kept_from(array));
        const std::int64_t start = std::min(first, first + (count - 1) * step);
        if (count == 1 || std::abs(step) == 1)
            return spliced(array, along, start, start + count, 0);
    }
    const Array* mask = array_of_places(where);
    if (mask && mask->dtype() == DType::boolean && mask->shape() != Shape(length)) {
        refuse(ErrorKind::value, "a mask of the shape ", mask->shape().to_string(),
               " does not fit an axis of length ", length);
    }
    return erase_scattered(array, where, along);
}

Array insert(const ArrayArg& array, const Index& where, const Operand& values,
             std::optional<std::int64_t> axis) {
    if (!axis) return insert(array.ravel(), where, values, 0);
    const std::size_t along = checked_axis(*axis, array.ndim());
    if (const auto* position = where.as<std::int64_t>())
        return insert_at(array, *position, values, along, 0);
    const Array positions = places_to_insert(array, where, along);
    if (positions.size() != 1) return insert_scattered(array, positions, values, along);
    return insert_at(array, positions.item().as<std::int64_t>(), values, along,
                     positions.ndim() == 0 ? 0 : along);
}

Array trim_zeros(const ArrayArg& array, const TrimOptions& options) {
    const Axes axes =
        normalized_axes(options.axes.value_or(every_axis(array.ndim())), array.ndim());
    std::vector<Index> kept(array.ndim(), Slice{});
    for (const std::int64_t axis : axes) kept[axis] = Slice{0, 0};
    if (axes.empty() || array.size() == 0) return array.slice(kept);

    // One transfer brings whether anything is nonzero, and the numbers of zero slices at each end.
    std::vector<Array> findings{any(array)};
    for (const std::int64_t axis : axes) {
        const Array is_used = any(array, {.axes = other_axes(axis, array.ndim())});
        findings.push_back(argmax(is_used));
        findings.push_back(argmax(flip(is_used)));
    }
    const auto found = stack(findings).to_vector<std::int64_t>();
    for (std::size_t i = 0; i < axes.size() && found[0] != 0; ++i) {
        kept[axes[i]] = Slice{options.front ? found[2 * i + 1] : 0,
                              array.shape()[axes[i]] - (options.back ? found[2 * i + 2] : 0)};
    }
    return array.slice(kept);
}

}  // namespace anycl
