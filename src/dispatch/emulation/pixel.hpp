// Converts colours to the pixel formats of images.
#pragma once

#include <cstddef>
#include <vector>

#include "api/functions.hpp"

namespace anycl::dispatch::emulation {

/// Returns the bytes of one pixel, by the conversion rules of OpenCL C's write_image functions.
/// `colour` is as for clEnqueueFillImage. The result is empty if the format is not in core OpenCL.
std::vector<unsigned char> encode_pixel(cl_image_format format, const void* colour);

/// Returns the size of a pixel in bytes, or 0 if the format is not in core OpenCL.
std::size_t pixel_size(cl_image_format format);

}  // namespace anycl::dispatch::emulation
