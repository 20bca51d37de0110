#include "array/deferred/view.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "array/layout.hpp"

namespace anycl::engine {

void View::assign(const Array& array, const Shape& shape) {
    offset = array.offset();
    strides.clear();
    shifts.clear();
    while (strides.size() + array.ndim() < shape.size()) strides.push_back(0);
    for (std::size_t axis = 0; axis < array.ndim(); ++axis)
        strides.push_back(array.shape()[axis] == 1 ? 0 : array.strides()[axis]);
}

void View::shift(std::size_t axis, std::int64_t shift, std::int64_t length) {
    if (shift == 0 || strides[axis] == 0) return;
    if (shifts.empty()) shifts = Dims::filled(strides.size(), 0);
    shifts[axis] = (shifts[axis] + shift) % length;
    if (std::ranges::count(shifts, 0) == std::ssize(shifts)) shifts = {};
}

bool View::covers(const Shape& shape, std::int64_t item_size, std::int64_t storage_size) const {
    if (offset != 0 || !shifts.empty() || shape.product() * item_size != storage_size) return false;
    std::int64_t covered = item_size;
    for (const std::int64_t axis : axes_by_stride(strides)) {
        if (strides[axis] != covered) return false;
        covered *= shape[axis];
    }
    return covered == storage_size;
}

bool View::is_nested(const Shape& shape, std::int64_t item_size) const {
    std::int64_t extent = item_size;
    for (const std::int64_t axis : axes_by_stride(strides)) {
        if (strides[axis] < extent) return false;
        extent += (shape[axis] - 1) * strides[axis];
    }
    return distinct_elements(shape) == shape.product();
}

std::int64_t View::distinct_elements(const Shape& shape) const {
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        count *= strides[axis] == 0 ? 1 : shape[axis];
    return count;
}

Axes axes_by_stride(const Strides& strides) {
    Axes axes;
    for (std::int64_t axis = 0; axis < std::ssize(strides); ++axis) {
        if (strides[axis] != 0) axes.push_back(axis);
    }
    std::ranges::sort(axes, {}, [&](std::int64_t axis) { return std::abs(strides[axis]); });
    return axes;
}

bool may_intersect(const Shape& shape, const View& first, std::int64_t first_item_size,
                   const View& second, std::int64_t second_item_size) {
    const ByteRange one = byte_range_of(shape, first.strides, first.offset, first_item_size);
    const ByteRange other = byte_range_of(shape, second.strides, second.offset, second_item_size);
    if (one.end <= other.first || other.end <= one.first) return false;
    // This is the GCD test. It parts interleaved views, such as the channels of an image.
    std::int64_t period = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        period = std::gcd(period, std::gcd(first.strides[axis], second.strides[axis]));
    if (period == 0) return true;
    const std::int64_t distance = ((second.offset - first.offset) % period + period) % period;
    return distance < first_item_size || period - distance < second_item_size;
}

}  // namespace anycl::engine
