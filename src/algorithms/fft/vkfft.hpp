// The boundary to VkFFT, which only vkfft.cpp includes. That file is compiled without optimisation
// or sanitizers, so it shares no inline function with the rest of the library.
#pragma once

#include <cstddef>
#include <cstdint>

#include <anycl/opencl.hpp>

namespace anycl::engine::vkfft {

/// Whether the library was built with VkFFT.
extern const bool is_available;

/// The first members are those of an AxisTransform.
struct Request {
    std::uint64_t outer;
    std::uint64_t length;
    std::uint64_t inner;
    bool is_double;
    bool is_real;
    bool is_inverse;
    bool is_normalized;

    std::uint64_t max_group_size;
    std::uint64_t max_local_memory;
    bool is_nvidia;

    cl_device_id device;
    cl_mem input;
    cl_mem output;
};

/// Plans the transform, calls start_recording(), and runs it once. Returns the name of VkFFT's
/// error, or null.
const char* plan_and_run(const Request& request);

// plan_recorder.cpp defines these. Most stand in for OpenCL's functions, and the C library's.

void start_recording();
void* allocate(std::size_t count, std::size_t size);
void deallocate(void* memory);
cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t size, void* value,
                       std::size_t* size_returned);
cl_mem create_buffer(cl_context, cl_mem_flags flags, std::size_t size, void* content, cl_int* code);
cl_int write_buffer(cl_mem buffer, std::size_t size, const void* from);
cl_int read_buffer(cl_mem buffer, std::size_t size, void* to);
cl_program create_program(cl_context, cl_uint, const char** source, const std::size_t* size,
                          cl_int* code);
cl_kernel create_kernel(cl_program program, const char* name, cl_int* code);
cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);
cl_int launch_kernel(cl_kernel kernel, const std::size_t* global, const std::size_t* local);

}  // namespace anycl::engine::vkfft
