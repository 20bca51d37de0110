#include "algorithms/fft/vkfft.hpp"

#ifdef ANYCL_HAS_VKFFT

#include <cmath>
#include <cstdlib>
#include <cstring>

// VkFFT leaks a little with each kernel, so the recorder keeps track of its memory.
#define malloc(size) anycl::engine::vkfft::allocate(1, size)
#define calloc(count, size) anycl::engine::vkfft::allocate(count, size)
#define free(memory) anycl::engine::vkfft::deallocate(memory)

// VkFFT gets no real queue, program, kernel or buffer. The recorder owns what their handles stand
// for, and its commands block, so there is nothing to release or to wait for.
#define clGetDeviceInfo anycl::engine::vkfft::get_device_info
#define clCreateBuffer anycl::engine::vkfft::create_buffer
#define clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, ...) \
    anycl::engine::vkfft::write_buffer(buffer, size, from)
#define clEnqueueReadBuffer(queue, buffer, blocks, offset, size, to, ...) \
    anycl::engine::vkfft::read_buffer(buffer, size, to)
#define clCreateProgramWithSource anycl::engine::vkfft::create_program
#define clCreateKernel anycl::engine::vkfft::create_kernel
#define clSetKernelArg anycl::engine::vkfft::set_argument
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, ...) \
    anycl::engine::vkfft::launch_kernel(kernel, global, local)
#define clCreateCommandQueue(context, device, properties, code) (*(code) = CL_SUCCESS, nullptr)
#define clBuildProgram(...) CL_SUCCESS
#define clFinish(queue) CL_SUCCESS
#define clReleaseCommandQueue(queue) CL_SUCCESS
#define clReleaseKernel(kernel) CL_SUCCESS
#define clReleaseMemObject(buffer) CL_SUCCESS
#define clReleaseProgram(program) CL_SUCCESS
// VkFFT needs these only for binaries and build logs, which are the program cache's business.
#define clCreateProgramWithBinary(...) nullptr
#define clGetProgramBuildInfo(...) CL_INVALID_PROGRAM
#define clGetProgramInfo(...) CL_INVALID_PROGRAM

// VkFFT would also plan an axis that it is told to omit, which takes seconds and much scratch
// memory for an awkward length. So its initialisation is included last, and skips such an axis.
#define VKFFT_BACKEND 3
#define VKFFT_INITIALIZEAPP_H
#include "vkFFT.h"
#include "vkFFT/vkFFT_PlanManagement/vkFFT_HostFunctions/vkFFT_Scheduler.h"
#undef VKFFT_INITIALIZEAPP_H
#define VkFFTScheduler(application, plan, axis)                       \
    ((application)->configuration.omitDimension[axis] ? VKFFT_SUCCESS \
                                                      : VkFFTScheduler(application, plan, axis))
#include "vkFFT/vkFFT_AppManagement/vkFFT_InitializeApp.h"

namespace anycl::engine::vkfft {
namespace {

/// From this many elements on, those of a padded transform may not fit 32-bit indices.
constexpr std::uint64_t min_elements_for_long_indices = std::uint64_t{1} << 29;

/// VkFFT's first axis is the contiguous one.
void set_axes(VkFFTConfiguration& configuration, const Request& request) {
    const bool is_strided = request.inner > 1;
    configuration.FFTdim = is_strided ? 2 : 1;
    configuration.size[0] = request.inner;
    configuration.omitDimension[0] = is_strided;
    configuration.size[configuration.FFTdim - 1] = request.length;
    configuration.numberBatches = request.outer;
    configuration.useUint64 =
        request.outer * request.length * request.inner >= min_elements_for_long_indices;
}

void tune(VkFFTConfiguration& configuration, const Request& request) {
    configuration.maxThreadsNum = request.max_group_size;
    configuration.sharedMemorySize = request.max_local_memory;
    // Twiddle factors come from tables, as OpenCL promises no accuracy for native_sin(). NVIDIA's
    // is good enough for those between two passes, whose table would be as long as the transform.
    configuration.useLUT = 1;
    configuration.useLUT_4step = request.is_nvidia && !request.is_double ? -1 : 1;

    // Left alone, VkFFT gives a long column a whole work-group, whose loads are then not coalesced.
    // It can be told to take more columns, though it then overlooks a small limit on work-groups.
    // Otherwise, and for rows that are not aligned, two passes without its register boost are best.
    if (request.inner == 1) return;
    const bool is_power_of_two = (request.length & (request.length - 1)) == 0;
    const bool groups_columns =
        request.is_nvidia && is_power_of_two && request.max_group_size >= 1024;
    if (groups_columns) configuration.groupedBatch[1] = 16;
    if (!groups_columns || request.inner % 4 != 0) configuration.registerBoost = 1;
}

VkFFTConfiguration configuration_for(const Request& request) {
    VkFFTConfiguration configuration{};
    set_axes(configuration, request);
    configuration.doublePrecision = request.is_double;
    configuration.performR2C = request.is_real;
    configuration.makeForwardPlanOnly = !request.is_inverse;
    configuration.makeInversePlanOnly = request.is_inverse;
    configuration.normalize = request.is_normalized;
    // The input has a buffer of its own. For a real transform, that one holds the real values.
    configuration.isInputFormatted = 1;
    configuration.inverseReturnToInputBuffer = request.is_real && request.is_inverse;
    // Two real rows that share a complex transform would share their NaNs and rounding errors too.
    configuration.disableMergeSequencesR2C = 1;
    tune(configuration, request);
    return configuration;
}

}  // namespace

const bool is_available = true;

const char* plan_and_run(const Request& request) {
    cl_device_id device = request.device;
    cl_context context = nullptr;
    VkFFTConfiguration configuration = configuration_for(request);
    configuration.device = &device;
    configuration.context = &context;

    VkFFTApplication application;
    memset(&application, 0, sizeof application);
    VkFFTResult result = initializeVkFFT(&application, configuration);
    // A failed initialisation has deleted the application.
    if (result != VKFFT_SUCCESS) return getVkFFTErrorString(result);

    const bool is_swapped = configuration.inverseReturnToInputBuffer != 0;
    cl_mem input_buffer = is_swapped ? request.output : request.input;
    cl_mem buffer = is_swapped ? request.input : request.output;
    cl_command_queue queue = nullptr;
    VkFFTLaunchParams parameters{};
    parameters.commandQueue = &queue;
    parameters.inputBuffer = &input_buffer;
    parameters.buffer = &buffer;
    start_recording();
    result = VkFFTAppend(&application, request.is_inverse ? 1 : -1, &parameters);
    deleteVkFFT(&application);
    return result == VKFFT_SUCCESS ? nullptr : getVkFFTErrorString(result);
}

}  // namespace anycl::engine::vkfft

#else

namespace anycl::engine::vkfft {

const bool is_available = false;

const char* plan_and_run(const Request&) { return "VkFFT is missing"; }

}  // namespace anycl::engine::vkfft

#endif
