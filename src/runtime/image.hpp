#pragma once

#include <array>

#include <anycl/image.hpp>

namespace anycl::runtime {

/// A region of an image as OpenCL takes it.
struct Pixels {
    /// Throws unless the region lies within the image.
    Pixels(const char* call, const Image& image, const ImageRegion& region);

    std::array<std::size_t, 3> origin;
    std::array<std::size_t, 3> shape{};
    /// The shape in bytes, rows and slices. Each image of a 1-D array counts as a slice.
    Extent bytes;
};

}  // namespace anycl::runtime
