// pad(). Constants are filled in, and the other modes gather from the array one axis at a time.
#include <algorithm>

#include <anycl/array/indexing.hpp>
#include <anycl/array/manipulation.hpp>

#include "array/axes.hpp"
#include "array/device/submit.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

std::int64_t checked_width(std::int64_t width) {
    if (width < 0) refuse(ErrorKind::value, "a width must not be negative, but got ", width);
    if (width >> 61 != 0) refuse(ErrorKind::value, "the width ", width, " is too big");
    return width;
}

Array pad_with_constants(const Array& array, const Dims& before, const Shape& padded,
                         const std::vector<Operand>& constants) {
    const std::size_t count = constants.size();
    if (count != 1 && count != 2 && count != 2 * array.ndim()) {
        refuse(ErrorKind::value, "pad takes one constant, two, or two for each axis, but got ",
               count);
    }
    Array result(array.placement(), padded, array.dtype());
    std::vector<Index> interior;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        const std::int64_t start = before[axis];
        const std::int64_t stop = start + array.shape()[axis];
        slice_along(result, axis, Slice{0, start}).assign(constants[2 * axis % count]);
        slice_along(result, axis, Slice{stop}).assign(constants[(2 * axis + 1) % count]);
        interior.emplace_back(Slice{start, stop});
    }
    result.slice(interior).assign(array);
    return result;
}

/// Maps a position, which may lie outside an axis of `length`, to the one whose element it gets.
std::int64_t source_position(std::int64_t position, std::int64_t length, PadMode mode) {
    if (mode == PadMode::edge || length == 1)
        return std::clamp<std::int64_t>(position, 0, length - 1);
    std::int64_t period = length;
    if (mode == PadMode::reflect) period = 2 * (length - 1);
    if (mode == PadMode::symmetric) period = 2 * length;
    const std::int64_t phase = (position % period + period) % period;
    if (phase < length) return phase;
    return period - phase - (mode == PadMode::symmetric ? 1 : 0);
}

Array pad_from_elements(const Array& array, std::size_t axis, std::int64_t before,
                        std::int64_t padded_length, PadMode mode) {
    const std::int64_t length = array.shape()[axis];
    if (length == 0 && padded_length > 0)
        refuse(ErrorKind::value, "axis ", axis, " is empty, so only a constant can pad it");
    const Array positions = scratch(array.placement(), padded_length, DType::int64);
    std::vector<std::int64_t> sources(static_cast<std::size_t>(padded_length));
    for (std::int64_t i = 0; i < padded_length; ++i)
        sources[i] = source_position(i - before, length, mode);
    // Unlike the wait inside write(), this one can be interrupted.
    wait_until_readable(positions);
    positions.write(sources);
    return take(array, positions, axis);
}

}  // namespace

Array pad(const ArrayArg& array, const std::vector<PadWidth>& widths, const PadOptions& options) {
    if (widths.size() != 1 && widths.size() != array.ndim()) {
        refuse(ErrorKind::value, "pad takes one pair of widths, or one for each of the array's ",
               text::counted(array.ndim(), "dimension"), ", but got ", widths.size());
    }
    if (array.ndim() == 0) return array.copy();
    Dims before;
    Shape padded = array.shape();
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        const PadWidth& width = widths[axis % widths.size()];
        before.push_back(checked_width(width.first));
        padded[axis] += width.first + checked_width(width.second);
    }
    if (options.mode == PadMode::constant)
        return pad_with_constants(array, before, padded, options.constants);
    Array result = array;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis)
        result = pad_from_elements(result, axis, before[axis], padded[axis], options.mode);
    return result;
}

}  // namespace anycl
