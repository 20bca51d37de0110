// Translates the newer argument values that a program passes to an old driver's functions.
#include <algorithm>
#include <bit>

#include "dispatch/emulation/bodies.hpp"

namespace anycl::dispatch::emulation {
namespace {

constexpr cl_mem_flags host_access =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;

/// Host access flags are promises by the program, so a correct one runs the same without them.
/// They are offered first, as some drivers know them beyond their version.
template <typename Attempt>
cl_int try_host_access(cl_mem_flags flags, Attempt attempt) {
    if ((flags & host_access) == 0) return attempt(flags);
    require(std::has_single_bit(flags & host_access), CL_INVALID_VALUE);
    const cl_int code = attempt(flags);
    return code == CL_INVALID_VALUE ? attempt(flags & ~host_access) : code;
}

template <typename Create, typename Owner, typename... Arguments>
cl_mem create_memory(Create create, cl_int* error, Owner owner, cl_mem_flags flags,
                     Arguments... arguments) {
    cl_mem memory = nullptr;
    const cl_int result = try_host_access(flags, [&](cl_mem_flags offered) {
        cl_int code = CL_SUCCESS;
        memory = create(owner, offered, arguments..., &code);
        return code;
    });
    if (error) *error = result;
    return memory;
}

/// The flag is never passed on, as a driver that ignores it would discard what the program writes.
cl_map_flags without_invalidation(cl_map_flags flags) {
    if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) == 0) return flags;
    require(flags == CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE);
    return CL_MAP_WRITE;
}

}  // namespace

cl_mem old_create_buffer(const Route& route, cl_context context, cl_mem_flags flags, size_t size,
                         void* host, cl_int* error) {
    return create_memory(route.native.clCreateBuffer, error, context, flags, size, host);
}

cl_mem old_create_sub_buffer(const Route& route, cl_mem parent, cl_mem_flags flags,
                             cl_buffer_create_type type, const void* region, cl_int* error) {
    // A driver that kept the parent's flag knows them all, so its rejection stands.
    if (flags & host_access &&
        info<cl_mem_flags>(route.calls.clGetMemObjectInfo, parent, CL_MEM_FLAGS) & host_access) {
        return route.native.clCreateSubBuffer(parent, flags, type, region, error);
    }
    return create_memory(route.native.clCreateSubBuffer, error, parent, flags, type, region);
}

cl_mem old_create_image_2d(const Route& route, cl_context context, cl_mem_flags flags,
                           const cl_image_format* format, size_t width, size_t height,
                           size_t row_pitch, void* host, cl_int* error) {
    return create_memory(route.native.clCreateImage2D, error, context, flags, format, width, height,
                         row_pitch, host);
}

cl_mem old_create_image_3d(const Route& route, cl_context context, cl_mem_flags flags,
                           const cl_image_format* format, size_t width, size_t height, size_t depth,
                           size_t row_pitch, size_t slice_pitch, void* host, cl_int* error) {
    return create_memory(route.native.clCreateImage3D, error, context, flags, format, width, height,
                         depth, row_pitch, slice_pitch, host);
}

cl_int old_get_image_formats(const Route& route, cl_context context, cl_mem_flags flags,
                             cl_mem_object_type type, cl_uint capacity, cl_image_format* formats,
                             cl_uint* count) {
    return try_host_access(flags, [&](cl_mem_flags offered) {
        return route.native.clGetSupportedImageFormats(context, offered, type, capacity, formats,
                                                       count);
    });
}

void* old_map_buffer(const Route& route, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                     cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                     const cl_event* waits, cl_event* event, cl_int* error) {
    return route.native.clEnqueueMapBuffer(queue, buffer, blocking, without_invalidation(flags),
                                           offset, size, wait_count, waits, event, error);
}

void* old_map_image(const Route& route, cl_command_queue queue, cl_mem image, cl_bool blocking,
                    cl_map_flags flags, const size_t* origin, const size_t* region,
                    size_t* row_pitch, size_t* slice_pitch, cl_uint wait_count,
                    const cl_event* waits, cl_event* event, cl_int* error) {
    return route.native.clEnqueueMapImage(queue, image, blocking, without_invalidation(flags),
                                          origin, region, row_pitch, slice_pitch, wait_count, waits,
                                          event, error);
}

cl_int old_enqueue_kernel(const Route& route, cl_command_queue queue, cl_kernel kernel,
                          cl_uint dimensions, const size_t* offset, const size_t* global_size,
                          const size_t* local_size, cl_uint wait_count, const cl_event* waits,
                          cl_event* event) {
    const bool is_zero = offset && dimensions <= 3 &&
                         std::all_of(offset, offset + dimensions, [](size_t n) { return n == 0; });
    return route.native.clEnqueueNDRangeKernel(queue, kernel, dimensions,
                                               is_zero ? nullptr : offset, global_size, local_size,
                                               wait_count, waits, event);
}

}  // namespace anycl::dispatch::emulation
