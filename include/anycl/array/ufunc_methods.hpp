// The methods of NumPy's ufuncs, for any elementwise operation:
// `ufunc::accumulate(Operation::maximum, prices)` is `np.maximum.accumulate(prices)`.
//
// Associative operations run in parallel, in an order that is the same in each run. They are add,
// multiply, maximum, minimum, fmax, fmin, the bitwise and logical ones, gcd, hypot, logaddexp and
// logaddexp2. Any other takes the elements of each result one after another, from first to last.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include <anycl/array/operation_table.hpp>
#include <anycl/array/reductions.hpp>

namespace anycl::ufunc {

/// Combines the elements along the axes, by default all. An operation that is not associative takes
/// only one axis. One without an identity needs `initial` for `where`, and for no elements.
Array reduce(Operation operation, const Array& array, const ReduceOptions& options = {});

/// The options of accumulate() and reduceat().
struct AlongAxis {
    std::int64_t axis = 0;
    /// The type in which to compute, which is also that of the result.
    std::optional<DType> dtype = {};
};

/// Returns the running results along an axis.
Array accumulate(Operation operation, const Array& array, const AlongAxis& options = {});

/// Reduces the slices from each of `starts` to the next, and from the last to the end of the axis.
/// Where the next start is not greater, the result is the element at the start. It waits for the
/// device, in order to check the starts.
Array reduceat(Operation operation, const Array& array, const Array& starts,
               const AlongAxis& options = {});

/// Applies an operation to each pair of elements. The result has the axes of both arrays.
Array outer(Operation operation, const Array& left, const Array& right);

/// Sets each element of `array[indices]` to `operation(element, value)`, as often as the indices
/// name it. `values` broadcast to that selection, and are absent for a unary operation. It waits
/// for the device, and writes nothing if a position is out of bounds.
void at(Operation operation, const Array& array, std::span<const Index> indices,
        const std::optional<Operand>& values = {});
inline void at(Operation operation, const Array& array, std::initializer_list<Index> indices,
               const std::optional<Operand>& values = {}) {
    at(operation, array, std::span(indices.begin(), indices.size()), values);
}

}  // namespace anycl::ufunc
