// Colours as an image stores them.
#pragma once

#include <cstddef>
#include <vector>

#include "api/functions.hpp"

namespace anycl::dispatch::emulation {

/// The bytes of one pixel, by the conversion rules of OpenCL C's write_image functions. `colour`
/// is as for clEnqueueFillImage. Empty if the format is none of core OpenCL's.
std::vector<unsigned char> encode_pixel(cl_image_format format, const void* colour);

/// 0 if the format is none of core OpenCL's.
std::size_t pixel_size(cl_image_format format);

}  // namespace anycl::dispatch::emulation
