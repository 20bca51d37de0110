// Reading and writing elements by arrays of positions. These functions wait for the device, in
// order to check the positions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Says what becomes of a position that is out of bounds.
enum class IndexMode {
    raise,  ///< Throws an ArrayError.
    wrap,   ///< Takes the position modulo the length of the axis.
    clip,   ///< Takes the nearest position in bounds, which is 0 for a negative one.
};

/// Copies the slices at `positions` along an axis. Without an axis, the array is flattened first.
/// With IndexMode::raise, a negative position counts from the end.
Array take(const ArrayArg& array, const Array& positions, std::optional<std::int64_t> axis = {},
           IndexMode mode = IndexMode::raise);
/// Writes `values` to `positions` of the flattened array. If there are too few values, they repeat.
void put(const ArrayArg& array, const Array& positions, const Operand& values,
         IndexMode mode = IndexMode::raise);

/// Copies elements from each line along an axis, at the positions in the matching line of
/// `positions`, such as argsort() returns. With std::nullopt for the axis, the array is flattened.
Array take_along_axis(const ArrayArg& array, const Array& positions,
                      std::optional<std::int64_t> axis = -1);
/// Writes `values`, which are broadcast, to the elements that take_along_axis() would read.
void put_along_axis(const ArrayArg& array, const Array& positions, const Operand& values,
                    std::optional<std::int64_t> axis = -1);

/// Converts positions in a flattened array of `shape` to one int64 array of positions per axis.
std::vector<Array> unravel_index(const ArrayArg& flat, std::span<const std::int64_t> shape,
                                 Order order = Order::c);
/// Converts one array of positions per axis to int64 positions in the flattened array of `shape`.
/// `modes` has one mode for each axis, or one for all. A negative position is out of bounds.
Array ravel_multi_index(const ArrayListArg& positions, std::span<const std::int64_t> shape,
                        const std::vector<IndexMode>& modes = {IndexMode::raise},
                        Order order = Order::c);

// These overloads take a shape in braces. Those above allow more dimensions than an Array can have.

inline std::vector<Array> unravel_index(const ArrayArg& flat, const Shape& shape,
                                        Order order = Order::c) {
    return unravel_index(flat, std::span(shape), order);
}
inline Array ravel_multi_index(const ArrayListArg& positions, const Shape& shape,
                               const std::vector<IndexMode>& modes = {IndexMode::raise},
                               Order order = Order::c) {
    return ravel_multi_index(positions, std::span(shape), modes, order);
}

}  // namespace anycl
