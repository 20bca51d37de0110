// Emulates clCreateImage, of OpenCL 1.2, with the older call for each image type, and the reverse.
#include "dispatch/emulation/bodies.hpp"
#include "dispatch/emulation/pixel.hpp"

namespace anycl::dispatch::emulation {
namespace {

/// Checks the rules that the old calls and the new one share, but report with different codes.
bool has_valid_sizes(const cl_image_format& format, const cl_image_desc& shape, const void* host) {
    const bool is_3d = shape.image_type == CL_MEM_OBJECT_IMAGE3D;
    const std::size_t slice_pitch = is_3d ? shape.image_slice_pitch : 0;
    if (!shape.image_width || !shape.image_height || (is_3d && !shape.image_depth)) return false;
    if (!host) return shape.image_row_pitch == 0 && slice_pitch == 0;

    const auto is_valid = [](std::size_t pitch, std::size_t unit, std::size_t count) {
        return pitch == 0 || unit == 0 || (pitch % unit == 0 && pitch / unit >= count);
    };
    const std::size_t pixel = pixel_size(format);
    const std::size_t row =
        shape.image_row_pitch ? shape.image_row_pitch : pixel * shape.image_width;
    return is_valid(shape.image_row_pitch, pixel, shape.image_width) &&
           is_valid(slice_pitch, row, shape.image_height);
}

cl_mem create_with_new_call(const Route& route, cl_context context, cl_mem_flags flags,
                            const cl_image_format* format, const cl_image_desc& shape, void* host,
                            cl_int* error) {
    if (!format) throw Failure{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR};
    require(has_valid_sizes(*format, shape, host), CL_INVALID_IMAGE_SIZE);
    cl_int code = CL_SUCCESS;
    cl_mem image = route.calls.clCreateImage(context, flags, format, &shape, host, &code);
    check(code == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : code);
    return succeed(image, error);
}

enum class Target { unknown, flat, volume, since_1_2 };

Target classify(cl_GLenum target) {
    constexpr cl_GLenum first_cube_face = 0x8515;
    if (target >= first_cube_face && target < first_cube_face + 6) return Target::flat;
    switch (target) {
        case 0x0DE1:  // GL_TEXTURE_2D
        case 0x84F5:  // GL_TEXTURE_RECTANGLE
            return Target::flat;
        case 0x806F:  // GL_TEXTURE_3D
            return Target::volume;
        case 0x0DE0:  // GL_TEXTURE_1D
        case 0x8C18:  // GL_TEXTURE_1D_ARRAY
        case 0x8C1A:  // GL_TEXTURE_2D_ARRAY
        case 0x8C2A:  // GL_TEXTURE_BUFFER
            return Target::since_1_2;
        default: return Target::unknown;
    }
}

}  // namespace

cl_mem create_image(const Route& route, cl_context context, cl_mem_flags flags,
                    const cl_image_format* format, const cl_image_desc* shape, void* host,
                    cl_int* error) {
    if (!format) throw Failure{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR};
    if (!shape || shape->num_mip_levels || shape->num_samples) {
        throw Failure{CL_INVALID_IMAGE_DESCRIPTOR};
    }
    switch (shape->image_type) {
        case CL_MEM_OBJECT_IMAGE2D:
            if (shape->buffer) {
                refuse(route, "clCreateImage", "an image cannot share another object's memory");
            }
            require(has_valid_sizes(*format, *shape, host), CL_INVALID_IMAGE_DESCRIPTOR);
            return route.calls.clCreateImage2D(context, flags, format, shape->image_width,
                                               shape->image_height, shape->image_row_pitch, host,
                                               error);
        case CL_MEM_OBJECT_IMAGE3D:
            require(!shape->buffer && has_valid_sizes(*format, *shape, host),
                    CL_INVALID_IMAGE_DESCRIPTOR);
            if (shape->image_depth == 1) {
                refuse(route, "clCreateImage", "a 3D image needs at least two slices");
            }
            return route.calls.clCreateImage3D(
                context, flags, format, shape->image_width, shape->image_height, shape->image_depth,
                shape->image_row_pitch, shape->image_slice_pitch, host, error);
        case CL_MEM_OBJECT_IMAGE1D:
        case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            refuse(route, "clCreateImage", "1D images and image arrays need OpenCL 1.2");
        default: throw Failure{CL_INVALID_IMAGE_DESCRIPTOR};
    }
}

cl_mem create_image_2d(const Route& route, cl_context context, cl_mem_flags flags,
                       const cl_image_format* format, size_t width, size_t height, size_t row_pitch,
                       void* host, cl_int* error) {
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, row_pitch};
    return create_with_new_call(route, context, flags, format, shape, host, error);
}

cl_mem create_image_3d(const Route& route, cl_context context, cl_mem_flags flags,
                       const cl_image_format* format, size_t width, size_t height, size_t depth,
                       size_t row_pitch, size_t slice_pitch, void* host, cl_int* error) {
    require(depth > 1, CL_INVALID_IMAGE_SIZE);
    const cl_image_desc shape{
        CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, row_pitch, slice_pitch};
    return create_with_new_call(route, context, flags, format, shape, host, error);
}

cl_mem create_from_gl_texture(const Route& route, cl_context context, cl_mem_flags flags,
                              cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int* error) {
    const Target kind = classify(target);
    require(kind != Target::unknown, CL_INVALID_VALUE);
    if (kind == Target::since_1_2) {
        refuse(route, "clCreateFromGLTexture", "1D, array and buffer textures need OpenCL 1.2");
    }
    const auto create = kind == Target::flat ? route.calls.clCreateFromGLTexture2D
                                             : route.calls.clCreateFromGLTexture3D;
    return create(context, flags, target, level, texture, error);
}

cl_mem create_from_gl_texture_2d(const Route& route, cl_context context, cl_mem_flags flags,
                                 cl_GLenum target, cl_GLint level, cl_GLuint texture,
                                 cl_int* error) {
    require(classify(target) == Target::flat, CL_INVALID_VALUE);
    return route.calls.clCreateFromGLTexture(context, flags, target, level, texture, error);
}

cl_mem create_from_gl_texture_3d(const Route& route, cl_context context, cl_mem_flags flags,
                                 cl_GLenum target, cl_GLint level, cl_GLuint texture,
                                 cl_int* error) {
    require(classify(target) == Target::volume, CL_INVALID_VALUE);
    return route.calls.clCreateFromGLTexture(context, flags, target, level, texture, error);
}

}  // namespace anycl::dispatch::emulation
