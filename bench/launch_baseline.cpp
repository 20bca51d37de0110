// This baseline for python_bench.py makes the same kernel calls from C, straight to the driver.
#include "api/functions.hpp"

extern "C" cl_int launch_from_c(cl_command_queue queue, cl_kernel kernel, cl_mem x, cl_mem y,
                                int rounds) {
    const auto& driver = **reinterpret_cast<const anycl::api::Table* const*>(queue);
    const float factor = 2;
    const std::size_t size = 16;
    for (int round = 0; round < rounds; ++round) {
        driver.clSetKernelArg(kernel, 0, sizeof factor, &factor);
        driver.clSetKernelArg(kernel, 1, sizeof(cl_mem), static_cast<const void*>(&x));
        driver.clSetKernelArg(kernel, 2, sizeof(cl_mem), static_cast<const void*>(&y));
        cl_event event = nullptr;
        const cl_int code = driver.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr,
                                                          0, nullptr, &event);
        if (code != CL_SUCCESS) return code;
        driver.clReleaseEvent(event);
    }
    return CL_SUCCESS;
}
