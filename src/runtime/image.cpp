#include "runtime/image.hpp"

#include "runtime/call.hpp"
#include "runtime/extent.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

cl_image_desc description_of(const Extent& shape) {
    constexpr std::array<cl_mem_object_type, 4> types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D,
                                                      CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};
    cl_image_desc description{};
    description.image_type = types.at(shape.dimensions());
    description.image_width = shape[0];
    description.image_height = shape[1];
    description.image_depth = shape[2];
    return description;
}

}  // namespace

Image::Image(const Context& context, cl_image_format format, const Extent& shape,
             cl_mem_flags flags)
    : Image(from_description(context, format, description_of(shape), flags)) {}

Image Image::from_description(const Context& context, cl_image_format format,
                              const cl_image_desc& description, cl_mem_flags flags, void* host) {
    return {ANYCL_CALL(clCreateImage).create(context.raw(), flags, &format, &description, host),
            Ownership::adopt};
}

Extent Image::shape() const {
    const std::size_t width = image_info<CL_IMAGE_WIDTH>();
    switch (info<CL_MEM_TYPE>()) {
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {width, image_info<CL_IMAGE_ARRAY_SIZE>()};
        case CL_MEM_OBJECT_IMAGE2D: return {width, image_info<CL_IMAGE_HEIGHT>()};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return {width, image_info<CL_IMAGE_HEIGHT>(), image_info<CL_IMAGE_ARRAY_SIZE>()};
        case CL_MEM_OBJECT_IMAGE3D:
            return {width, image_info<CL_IMAGE_HEIGHT>(), image_info<CL_IMAGE_DEPTH>()};
        default: return width;
    }
}

Sampler::Sampler(const Context& context, bool normalized_coordinates, cl_addressing_mode addressing,
                 cl_filter_mode filter)
    : Handle(ANYCL_CALL(clCreateSampler)
                 .create(context.raw(), normalized_coordinates, addressing, filter),
             Ownership::adopt) {}

runtime::Pixels::Pixels(const char* call, const Image& image, const ImageRegion& region)
    : origin(region.origin.padded(0)) {
    const Extent whole = image.shape();
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t limit = whole.padded(1)[i];
        const std::size_t room = origin[i] < limit ? limit - origin[i] : 0;
        shape[i] = region.shape.dimensions() == 0 ? room : region.shape.padded(1)[i];
        if (shape[i] > 0 && shape[i] <= room) continue;
        throw Error(call, CL_INVALID_VALUE,
                    text::concat("the region is empty or leaves the image of ", describe(whole),
                                 " pixels in dimension ", i));
    }
    const std::size_t row = shape[0] * image.image_info<CL_IMAGE_ELEMENT_SIZE>();
    bytes = image.info<CL_MEM_TYPE>() == CL_MEM_OBJECT_IMAGE1D_ARRAY
                ? Extent(row, 1, shape[1])
                : Extent(row, shape[1], shape[2]);
}

}  // namespace anycl
