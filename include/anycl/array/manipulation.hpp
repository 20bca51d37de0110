// Joining, splitting, repeating and padding arrays.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include <anycl/array/array_arg.hpp>
#include <anycl/array/shapes.hpp>

namespace anycl {

// Joining. The result is a new array, of the type to which the operands promote.

/// Joins arrays along an existing axis.
Array concatenate(const std::vector<Array>& arrays, std::int64_t axis = 0);
/// Joins arrays of one shape along a new axis.
Array stack(const std::vector<Array>& arrays, std::int64_t axis = 0);
/// Joins arrays along axis 0. A vector counts as a row.
Array vstack(const ArrayListArg& arrays);
/// Joins arrays along axis 1, or vectors end to end.
Array hstack(const ArrayListArg& arrays);
/// Joins arrays along axis 2, after atleast_3d().
Array dstack(const ArrayListArg& arrays);
/// Joins arrays along axis 1. A vector counts as a column.
Array column_stack(const ArrayListArg& arrays);
/// Joins two arrays along an axis. Without an axis, both are flattened first.
Array append(const ArrayArg& array, const Array& values, std::optional<std::int64_t> axis = {});

/// Holds the argument of block(): one array, or a list of further blocks.
struct Blocks {
    Blocks(const Array& only) : array(only) {}
    Blocks(std::initializer_list<Blocks> list) : parts(list) {}
    explicit Blocks(std::vector<Blocks> list) : parts(std::move(list)) {}

    std::optional<Array> array;
    std::vector<Blocks> parts;
};
/// Assembles an array from nested lists, as in `block({{a, b}, {c, d}})`. The innermost lists are
/// joined along the last axis, those around them along the axis before, and so on.
Array block(const Blocks& blocks);

// Splitting. The parts are views.

/// Splits an axis into `sections` parts of equal length, and throws if there is a remainder.
std::vector<Array> split(const ArrayArg& array, std::int64_t sections, std::int64_t axis = 0);
/// Splits an axis before each of `positions`, which count as the bounds of a Slice do.
std::vector<Array> split(const ArrayArg& array, const std::vector<std::int64_t>& positions,
                         std::int64_t axis = 0);
/// This overload makes `split(a, {3})` cut at position 3, and not into three sections.
inline std::vector<Array> split(const ArrayArg& array,
                                std::initializer_list<std::int64_t> positions,
                                std::int64_t axis = 0) {
    return split(array, std::vector(positions), axis);
}
/// Splits an axis into `sections` parts. If there is a remainder, the first parts are one longer.
std::vector<Array> array_split(const ArrayArg& array, std::int64_t sections, std::int64_t axis = 0);

// Repeating and padding. The result is a new array.

/// Repeats the whole array `counts[i]` times along axis i. If `counts` and the shape differ in
/// length, the shorter one gets ones in front.
Array tile(const ArrayArg& array, const Dims& counts);
/// Repeats each element `count` times along an axis. Without an axis, the array is flattened first.
Array repeat(const ArrayArg& array, std::int64_t count, std::optional<std::int64_t> axis = {});
/// Repeats element i along an axis `counts[i]` times. `counts` may also hold one count for all.
/// The call waits for the device, as the size of the result depends on the counts.
Array repeat(const ArrayArg& array, const Array& counts, std::optional<std::int64_t> axis = {});
/// Fills an array of `shape` with the elements in C order, which are repeated or cut off as needed.
/// An empty array gives zeros.
Array resize(const ArrayArg& array, const Shape& shape);

/// Says what pad() adds. The examples pad `1 2 3` with two elements on each side.
enum class PadMode {
    constant,     ///< Adds a constant: 0 0 1 2 3 0 0.
    edge,         ///< Repeats the element at the edge: 1 1 1 2 3 3 3.
    wrap,         ///< Continues periodically: 2 3 1 2 3 1 2.
    reflect,      ///< Mirrors about the element at the edge: 3 2 1 2 3 2 1.
    symmetric,    ///< Mirrors about the edge itself: 2 1 1 2 3 3 2.
    linear_ramp,  ///< Runs evenly from the edge to a constant: 0 0.5 1 2 3 1.5 0.
    maximum,      ///< Adds the greatest element: 3 3 1 2 3 3 3.
    minimum,      ///< Adds the least element: 1 1 1 2 3 1 1.
    mean,         ///< Adds the mean, which is rounded for integers: 2 2 1 2 3 2 2.
    median,       ///< Adds the median, which is rounded for integers: 2 2 1 2 3 2 2.
    empty,        ///< Leaves the new elements undefined.
};
/// Holds two numbers of elements along one axis: one for its start, and one for its end.
using PadWidth = std::pair<std::int64_t, std::int64_t>;
/// Holds the options of pad(), as in `pad(a, 1, {.constants = {7}})`.
struct PadOptions {
    PadMode mode = PadMode::constant;
    /// These are the values of PadMode::constant, or the ends of a ramp: one for all sides, one for
    /// before and one for after, or such a pair for each axis. A corner gets the later axis's.
    std::vector<Operand> constants = {0};
    /// A maximum, minimum, mean or median takes so many elements next to each edge, and by default
    /// all. There is one pair for each axis, or one for all axes.
    std::vector<PadWidth> stat_lengths = {};
    /// If true, a mirror image is also turned upside down about the edge: -1 0 1 2 3 4 5.
    bool is_odd = false;
};
/// Adds elements around the array, as in `pad(a, {{1, 0}, {2, 3}})`. `widths` has one pair for each
/// axis, or one for all axes.
Array pad(const ArrayArg& array, const std::vector<PadWidth>& widths,
          const PadOptions& options = {});
/// Adds `width` elements on every side.
inline Array pad(const ArrayArg& array, std::int64_t width, const PadOptions& options = {}) {
    return pad(array, std::vector{PadWidth(width, width)}, options);
}

// Shifts and differences.

/// Shifts the elements along each of `axes` by the matching one of `shifts`; a single shift or axis
/// serves for all. Elements that leave an axis at one end enter it at the other.
Array roll(const Array& array, const Dims& shifts, const Axes& axes);
/// Shifts the elements of the flattened array, and restores the shape.
Array roll(const Array& array, std::int64_t shift);
/// Subtracts each element from the next along an axis, `times` times over. `prepend` and `append`
/// are joined to the array first, and a 0-d one is broadcast to a slice of it.
Array diff(const Array& array, std::int64_t times = 1, std::int64_t axis = -1,
           const std::optional<Array>& prepend = {}, const std::optional<Array>& append = {});

}  // namespace anycl
