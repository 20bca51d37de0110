// A program for OpenCL 3.1, linked to libOpenCL. It prints the platform's version and "42 42 7 7".
#include <cstdio>
#include <cstdlib>

#include "api/functions.hpp"

namespace {

void check(cl_int code, int line = __builtin_LINE()) {
    if (code == CL_SUCCESS) return;
    std::fprintf(stderr, "line %d gives %d\n", line, code);
    std::exit(EXIT_FAILURE);
}

/// Calls a function that reports through its last parameter.
auto create(auto function, auto... arguments) {
    cl_int code = CL_SUCCESS;
    const auto object = function(arguments..., &code);
    check(code);
    return object;
}

}  // namespace

int main() {
    cl_device_id device = nullptr;
    char version[256]{};
    check(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    check(clGetPlatformInfo(nullptr, CL_PLATFORM_VERSION, sizeof version, version, nullptr));
    check(clRetainDevice(device));
    cl_context context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    cl_command_queue queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
    const cl_sampler_properties filter[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    check(clReleaseSampler(create(clCreateSamplerWithProperties, context, filter)));

    cl_int values[4]{};
    const cl_int seven = 7;
    cl_mem buffer = create(clCreateBufferWithProperties, context, nullptr, CL_MEM_HOST_READ_ONLY,
                           sizeof values, nullptr);
    cl_event filled = nullptr;
    check(clEnqueueFillBuffer(queue, buffer, &seven, sizeof seven, 0, sizeof values, 0, nullptr,
                              &filled));
    check(clEnqueueBarrierWithWaitList(queue, 1, &filled, nullptr));

    const char* source = "kernel void scale(global int* x) { x[get_global_id(0)] *= 6; }";
    cl_program program = create(clCreateProgramWithSource, context, 1, &source, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = create(clCreateKernel, program, "scale");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    cl_kernel clone = create(clCloneKernel, kernel);

    const size_t origin[3]{};
    const size_t size = 2;
    size_t local = 0;
    const bool is_suggested =
        clGetKernelSuggestedLocalWorkSize(queue, clone, 1, origin, &size, &local) == CL_SUCCESS;
    check(clEnqueueNDRangeKernel(queue, clone, 1, origin, &size, is_suggested ? &local : nullptr, 0,
                                 nullptr, nullptr));
    const size_t region[] = {sizeof values / 2, 2, 1};
    check(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 0, 0, 0, 0,
                                  values, 0, nullptr, nullptr));
    std::printf("%s\n%d %d %d %d\n", version, values[0], values[1], values[2], values[3]);
    std::fflush(stdout);

    check(clReleaseEvent(filled));
    check(clReleaseKernel(clone));
    check(clReleaseKernel(kernel));
    check(clReleaseProgram(program));
    check(clReleaseMemObject(buffer));
    check(clReleaseCommandQueue(queue));
    check(clReleaseContext(context));
    check(clReleaseDevice(device));
}
