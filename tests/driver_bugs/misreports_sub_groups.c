// PoCL 7 gives a kernel the size of sub-group that it requires, but clGetKernelSubGroupInfo() still
// reports the size of the work-group. This program succeeds if the first driver has that bug.
#define CL_TARGET_OPENCL_VERSION 210

#include <CL/cl.h>
#include <stdio.h>

int main(void) {
    const char* source =
        "kernel __attribute__((intel_reqd_sub_group_size(8))) void measure(global uint* size) {"
        "    if (get_global_id(0) == 0) *size = get_max_sub_group_size();"
        "}";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "measure", NULL);

    const size_t group = 64;
    size_t reported = 0;
    cl_uint real = 0;
    cl_mem result = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof real, NULL, NULL);
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&result) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &group, &group, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof real, &real, 0, NULL, NULL) ||
        clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                sizeof group, &group, sizeof reported, &reported, NULL)) {
        puts("the kernel could not be run");
        return 2;
    }
    printf("sub-groups have %u work-items, and the driver reports %zu\n", real, reported);
    return real == reported;
}
