#include "runtime/extent.hpp"

#include <algorithm>
#include <cstdint>

#include "text/strings.hpp"

namespace anycl {

Extent::Extent(std::span<const std::size_t> values)
    : dimensions_(static_cast<cl_uint>(values.size())) {
    if (values.size() > values_.size()) {
        throw Error("Extent", CL_INVALID_WORK_DIMENSION,
                    text::concat("OpenCL has at most 3 dimensions, but got ", values.size()));
    }
    std::ranges::copy(values, values_.begin());
}

void Extent::refuse(long long number) {
    throw Error("Extent", CL_INVALID_VALUE,
                text::concat(number, " cannot be a size or a position"));
}

namespace runtime {
namespace {

std::size_t times(std::size_t left, std::size_t right) {
    return right != 0 && left > SIZE_MAX / right ? SIZE_MAX : left * right;
}

std::size_t plus(std::size_t left, std::size_t right) {
    return left > SIZE_MAX - right ? SIZE_MAX : left + right;
}

}  // namespace

std::string describe(const Extent& extent) {
    std::vector<std::string> sizes;
    sizes.reserve(extent.dimensions());
    for (cl_uint i = 0; i < extent.dimensions(); ++i) sizes.push_back(std::to_string(extent[i]));
    return text::join(sizes, " x ");
}

std::size_t volume(const Extent& extent) {
    const auto [x, y, z] = extent.padded(1);
    return times(times(x, y), z);
}

ByteRange bytes_of(const Rect& rect, const Extent& shape) {
    const auto [width, rows, slices] = shape.padded(1);
    const std::size_t row_pitch = rect.row_pitch != 0 ? rect.row_pitch : width;
    const std::size_t slice_pitch =
        rect.slice_pitch != 0 ? rect.slice_pitch : times(row_pitch, rows);
    const auto offset = [&](std::size_t x, std::size_t y, std::size_t z) {
        return plus(x, plus(times(y, row_pitch), times(z, slice_pitch)));
    };
    const auto [x, y, z] = rect.origin.padded(0);
    const std::size_t begin = offset(x, y, z);
    return {begin, plus(begin, offset(width, rows - 1, slices - 1))};
}

ByteRange check_host_rect(const char* call, const Rect& rect, const Extent& shape,
                          std::size_t size) {
    const ByteRange range = bytes_of(rect, shape);
    if (range.end <= size) return range;
    throw Error(
        call, CL_INVALID_VALUE,
        text::concat("the region needs ", range.end, " bytes of host memory, but got ", size));
}

}  // namespace runtime
}  // namespace anycl
