#define CL_TARGET_OPENCL_VERSION 120

#include <cstdio>

#include <CL/cl.h>

int main() {
    cl_platform_id platforms[64];
    cl_uint platform_count = 0;
    clGetPlatformIDs(64, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count; ++i) {
        cl_device_id devices[64];
        cl_uint device_count = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 64, devices, &device_count);
        if (device_count == 0) std::puts("(empty)");
        for (cl_uint j = 0; j < device_count; ++j) {
            char name[256] = "";
            clGetDeviceInfo(devices[j], CL_DEVICE_NAME, sizeof name, name, nullptr);
            std::puts(name);
        }
    }
    std::fflush(stdout);
}
