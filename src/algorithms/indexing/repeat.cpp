// repeat(), with one count for all elements or a count for each.
#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>

#include "algorithms/indexing/take.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

void check_repeat_count(std::int64_t count) {
    if (count < 0)
        refuse(ErrorKind::value, "a count of repeats must not be negative, but got ", count);
}

/// Returns a vector in which each position i occurs `counts[i]` times, in ascending order.
Array repeated_positions(const Array& counts) {
    check_repeat_count(min(counts).item().as<std::int64_t>());
    const Array ends = cumsum(counts, {}, DType::int64);
    const Array used = flatnonzero(counts);
    // Each run starts with the step from the previous position, and a running sum fills in the
    // rest.
    const auto total = ends[-1].item().as<std::int64_t>();
    const Array steps = full(counts.placement(), total, 0, DType::int64);
    if (used.size() > 0) {
        const Array previous = used[Slice{0, -1}];
        steps[0].assign(used[0]);
        steps.set({ends[previous]}, used[Slice{1}] - previous);
    }
    return cumsum(steps);
}

}  // namespace

Array repeat(const ArrayArg& array, std::int64_t count, std::optional<std::int64_t> axis) {
    if (!axis || array.ndim() == 0) return repeat(array.ravel(), count, axis.value_or(0));
    const std::size_t along = checked_axis(*axis, array.ndim());
    check_repeat_count(count);
    Shape shape = array.shape();
    shape.insert(along + 1, count);
    const Array copies = slice_along(array, along + 1, NewAxis{}).broadcast_to(shape);
    shape.erase(along + 1);
    shape[along] *= count;
    return copies.copy(Order::c).reshape(shape);
}

Array repeat(const ArrayArg& array, const Array& counts, std::optional<std::int64_t> axis) {
    if (!axis || array.ndim() == 0) return repeat(array.ravel(), counts, axis.value_or(0));
    const std::size_t along = checked_axis(*axis, array.ndim());
    const std::int64_t length = array.shape()[along];
    if (counts.size() > 0 && !can_store(counts.dtype(), DType::int64)) {
        refuse(ErrorKind::type, "the counts of repeats must be integers, but got ",
               counts.dtype().name());
    }
    if (counts.ndim() > 1 || (counts.size() != 1 && counts.size() != length)) {
        refuse(ErrorKind::value, "counts of the shape ", counts.shape().to_string(),
               " do not fit an axis of length ", length);
    }
    if (counts.size() > 1) return take_in_bounds(array, repeated_positions(counts), along);
    return repeat(array, counts.size() == 0 ? 0 : counts.item().as<std::int64_t>(), axis);
}

}  // namespace anycl
