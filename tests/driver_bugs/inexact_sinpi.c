// sinpi() of a whole number must be zero. Oclgrind takes the sine of a rounded product instead.
// This program succeeds if the first driver has that bug.
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdio.h>

int main(void) {
    const char* source = "kernel void apply(global float* x) { *x = sinpi(*x); }";
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "apply", NULL);

    const size_t one = 1;
    float x = 1;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, &x, NULL);
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof x, &x, 0, NULL, NULL)) {
        puts("the kernel could not be run");
        return 2;
    }
    printf("sinpi(1) is %g\n", (double)x);
    return x == 0;
}
