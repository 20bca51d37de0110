// pad(). The array is copied into the middle of the result, and the margins are filled one axis
// after the other, so that those of a later axis also take the corners.
#include <algorithm>

#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/arranging/resized_axis.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Along axis 0, `lines` has `width` slices to fill and then `length` slices of the array. The
/// margin after the array is described by a reversed view.
struct PadMargin {
    Array part(std::int64_t start, std::int64_t count) const {
        return lines.slice(Slice{start, start + count});
    }
    Array edge() const { return lines.slice(width); }
    void fill(const Operand& value) const { part(0, width).assign(value); }

    Array lines;
    std::int64_t width;
    std::int64_t length;
    /// This counts the margins: axis i has 2i before the array, and 2i + 1 after it.
    std::size_t side;
};

std::int64_t checked_width(std::int64_t width) {
    if (width < 0) refuse(ErrorKind::value, "a width must not be negative, but got ", width);
    if (width >> 61 != 0) refuse(ErrorKind::value, "the width ", width, " is too big");
    return width;
}

/// Copies or mirrors whole periods, and so doubles what there is to copy from at each step.
void pad_periodically(const PadMargin& margin, const PadOptions& options) {
    if (margin.length == 1) {
        margin.fill(margin.edge());
        return;
    }
    const std::int64_t skipped = options.mode == PadMode::reflect ? 1 : 0;
    for (std::int64_t edge = margin.width; edge > 0;) {
        const std::int64_t available = margin.length - skipped + margin.width - edge;
        const std::int64_t count = std::min(edge, available);
        const Array target = margin.part(edge - count, count);
        if (options.mode == PadMode::wrap) {
            target.assign(margin.part(edge + available - count, count));
        } else {
            const Array image = flipud(margin.part(edge + skipped, count));
            target.assign(options.is_odd ? Array(2 * margin.lines.slice(edge) - image) : image);
        }
        edge -= count;
    }
}

/// Returns the slices that lead from `end` to the edge.
Array ramp_to_edge(const PadMargin& margin, const Operand& end) {
    const Placement& placement = margin.lines.placement();
    const DType dtype = margin.lines.dtype();
    const DType real = stream_of(placement).traits().has_float64 ? DType::float64 : DType::float32;
    const DType exact = dtype.is_inexact() ? promote(dtype, real) : real;
    const Array start(placement, {}, exact);
    start.assign(end);
    const Array rise = margin.edge().astype(exact) - start;
    const Array step = rise / margin.width;
    Shape along_lines = Shape::filled(margin.lines.ndim(), 1);
    along_lines[0] = margin.width;
    const Array counts = arange(placement, 0, margin.width, 1, real).reshape(along_lines);
    if (!dtype.is_integer()) return counts * step + start;
    // NumPy divides first if any line is level, and rounding down makes that last bit matter.
    const Array ramp = where(any(step == 0), counts / margin.width * rise, counts * step);
    return floor(ramp + start);
}

Array statistic_near_edge(const PadMargin& margin, const PadOptions& options) {
    std::int64_t count = margin.length;
    if (const std::vector<PadWidth>& lengths = options.stat_lengths; !lengths.empty()) {
        const auto [before, after] = lengths[margin.side / 2 % lengths.size()];
        count = std::min(count, checked_width(margin.side % 2 == 0 ? before : after));
    }
    const Array sample = margin.part(margin.width, count);
    if (options.mode == PadMode::maximum) return max(sample, {.axes = 0});
    if (options.mode == PadMode::minimum) return min(sample, {.axes = 0});
    const Array centre =
        options.mode == PadMode::mean ? mean(sample, {.axes = 0}) : median(sample, {.axes = 0});
    return sample.dtype().is_integer() ? Array(rint(centre)) : centre;
}

void fill_margin(const PadMargin& margin, const PadOptions& options) {
    const Operand& constant = options.constants[margin.side % options.constants.size()];
    switch (options.mode) {
        case PadMode::constant: margin.fill(constant); break;
        case PadMode::edge: margin.fill(margin.edge()); break;
        case PadMode::wrap:
        case PadMode::reflect:
        case PadMode::symmetric: pad_periodically(margin, options); break;
        case PadMode::linear_ramp: margin.fill(ramp_to_edge(margin, constant)); break;
        case PadMode::maximum:
        case PadMode::minimum:
        case PadMode::mean:
        case PadMode::median: margin.fill(statistic_near_edge(margin, options)); break;
        case PadMode::empty: break;
    }
}

void check_pad_arguments(const Array& array, const std::vector<PadWidth>& widths,
                         const PadOptions& options) {
    const auto check_pairs = [&](std::size_t count, const char* what) {
        if (count == 1 || count == array.ndim()) return;
        refuse(ErrorKind::value, "pad takes one pair of ", what,
               ", or one for each of the array's ", text::counted(array.ndim(), "dimension"),
               ", but got ", count);
    };
    check_pairs(widths.size(), "widths");
    if (!options.stat_lengths.empty()) check_pairs(options.stat_lengths.size(), "lengths");
    const std::size_t count = options.constants.size();
    if (count != 1 && count != 2 && count != 2 * array.ndim()) {
        refuse(ErrorKind::value, "pad takes one constant, two, or two for each axis, but got ",
               count);
    }
    if (options.mode == PadMode::constant || options.mode == PadMode::empty) return;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        if (array.shape()[axis] == 0 && widths[axis % widths.size()] != PadWidth(0, 0))
            refuse(ErrorKind::value, "axis ", axis, " is empty, so only a constant can pad it");
    }
}

}  // namespace

Array pad(const ArrayArg& array, const std::vector<PadWidth>& widths, const PadOptions& options) {
    check_pad_arguments(array, widths, options);
    Shape shape = array.shape();
    std::vector<Index> filled;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        const auto [before, after] = widths[axis % widths.size()];
        shape[axis] += checked_width(before) + checked_width(after);
        filled.emplace_back(Slice{before, shape[axis] - after});
    }
    Array result(array.placement(), shape, array.dtype(), order_kept_from(array));
    result.slice(filled).assign(array);
    for (std::size_t axis = 0; axis < array.ndim() && result.size() > 0; ++axis) {
        filled[axis] = Slice{};
        const Array lines = moveaxis(result.slice(filled), static_cast<std::int64_t>(axis), 0);
        const auto [before, after] = widths[axis % widths.size()];
        const std::int64_t length = array.shape()[axis];
        if (before > 0) fill_margin({lines, before, length, 2 * axis}, options);
        if (after > 0) fill_margin({flipud(lines), after, length, 2 * axis + 1}, options);
    }
    return result;
}

}  // namespace anycl
