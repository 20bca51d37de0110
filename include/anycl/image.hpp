#pragma once

#include <anycl/buffer.hpp>
#include <anycl/extent.hpp>

namespace anycl {

class Image : public Memory {
public:
    using Memory::Memory;
    /// Creates an image of one, two or three dimensions, with undefined content.
    Image(const Context& context, cl_image_format format, const Extent& shape,
          cl_mem_flags flags = CL_MEM_READ_WRITE);
    /// Creates any image that OpenCL can describe, such as an array or a view of a buffer. `flags`
    /// and `host` are as for clCreateImage.
    static Image from_description(const Context& context, cl_image_format format,
                                  const cl_image_desc& description,
                                  cl_mem_flags flags = CL_MEM_READ_WRITE, void* host = nullptr);

    /// Returns the size in pixels. The last dimension of an image array counts its images.
    Extent shape() const;

    /// Returns the result of a query such as CL_IMAGE_WIDTH.
    template <cl_uint Query>
    auto image_info() const {
        return detail::info<detail::Subject::image, Query>({raw()});
    }
};

/// A part of an image, in pixels. Without a `shape` it reaches to the image's end.
struct ImageRegion {
    Extent origin = {};
    Extent shape = {};
};

class Sampler : public Handle<cl_sampler, detail::Subject::sampler> {
public:
    using Handle::Handle;
    Sampler(const Context& context, bool normalized_coordinates, cl_addressing_mode addressing,
            cl_filter_mode filter);
};

}  // namespace anycl
