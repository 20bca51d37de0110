// Arithmetic on extents and rectangles.
#pragma once

#include <string>

#include <anycl/extent.hpp>

namespace anycl::runtime {

/// Returns a text such as "64 x 4".
std::string describe(const Extent& extent);

/// Returns whether some dimension has the size zero.
inline bool is_empty(const Extent& extent) {
    const auto [x, y, z] = extent.padded(1);
    return x == 0 || y == 0 || z == 0;
}

/// Returns the product of the dimensions, or the largest size_t if that overflows.
std::size_t volume(const Extent& extent);

/// The offsets of a rectangle's first byte and of the one after its last.
struct ByteRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Returns the bytes that a rectangle spans. `shape` must not be empty. An overflow gives the
/// largest size_t.
ByteRange bytes_of(const Rect& rect, const Extent& shape);

/// Throws unless the rectangle lies within `size` bytes of host memory, which no driver can check.
ByteRange check_host_rect(const char* call, const Rect& rect, const Extent& shape,
                          std::size_t size);

}  // namespace anycl::runtime
