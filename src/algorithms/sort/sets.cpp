// The set operations, built on unique() and on binary searches.
#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/sets.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/sort/order.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Says where the values that two sorted vectors of distinct elements share are in each.
struct SharedPositions {
    Array in_first;
    Array in_second;
};

SharedPositions shared_positions(const Array& first, const Array& second) {
    if (second.size() == 0) {
        const Array none(first.placement(), 0, DType::int64);
        return {none, none};
    }
    // Leaving the last element out of the search keeps each position in bounds.
    const Array nearest = searchsorted(second.slice(Slice{0, -1}), first);
    const Array shared = flatnonzero(first == permuted(second, nearest));
    return {shared, permuted(nearest, shared)};
}

Intersection intersection_of(const Array& first, const Array& second, bool with_indices) {
    require_order(first.dtype());
    require_order(second.dtype());
    const DType dtype = device_state_of(placement_of(std::array<Operand, 2>{first, second}))
                            .demote_if_unsupported(promote(first.dtype(), second.dtype()));
    const Unique left = unique(cast_if_needed(first, dtype), {.index = with_indices});
    const Unique right = unique(cast_if_needed(second, dtype), {.index = with_indices});
    const auto [in_left, in_right] = shared_positions(left.values, right.values);
    const Array values = permuted(left.values, in_left);
    if (!with_indices) return {values};
    return {values, permuted(left.index, in_left), permuted(right.index, in_right)};
}

Array as_set(const Array& array, bool is_unique) {
    return is_unique ? array.ravel() : unique(array).values;
}

}  // namespace

Array union1d(const ArrayArg& first, const Array& second) {
    return unique(append(first, second)).values;
}

Array intersect1d(const ArrayArg& first, const Array& second) {
    return intersection_of(first, second, false).values;
}

Intersection intersect1d_with_indices(const ArrayArg& first, const Array& second) {
    return intersection_of(first, second, true);
}

Array setxor1d(const ArrayArg& first, const Array& second, bool assume_unique) {
    const Array merged = sort(append(as_set(first, assume_unique), as_set(second, assume_unique)));
    // What both sets hold is now next to its equal.
    const Array differs = merged.slice(Slice{1}) != merged.slice(Slice{0, -1});
    const Array is_alone = ones(merged.placement(), merged.shape(), DType::boolean);
    is_alone.slice(Slice{1}).assign(differs);
    is_alone.slice(Slice{0, -1}) &= differs;
    return compress(merged, is_alone);
}

Array setdiff1d(const ArrayArg& first, const Array& second, bool assume_unique) {
    const Array values = as_set(first, assume_unique);
    return compress(values, isin(values, second, true));
}

}  // namespace anycl
