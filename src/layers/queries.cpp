#include "layers/queries.hpp"

#include <thread>

namespace anycl::layers {

std::string name_of(cl_kernel kernel) {
    return info_text(below().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

std::string name_of(cl_device_id device) {
    return info_text(below().clGetDeviceInfo, device, CL_DEVICE_NAME);
}

bool has_timer(cl_device_id device) {
    return info<std::size_t>(below().clGetDeviceInfo, device,
                             CL_DEVICE_PROFILING_TIMER_RESOLUTION) > 0;
}

std::string platform_name_of(cl_device_id device) {
    const auto platform = info<cl_platform_id>(below().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    return info_text(below().clGetPlatformInfo, platform, CL_PLATFORM_NAME);
}

bool is_cpu(cl_device_id device) {
    return (info<cl_device_type>(below().clGetDeviceInfo, device, CL_DEVICE_TYPE) &
            CL_DEVICE_TYPE_CPU) != 0;
}

bool is_in_order(cl_command_queue queue) {
    return (info<cl_bitfield>(below().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

std::size_t size_of(cl_mem memory) {
    return info<std::size_t>(below().clGetMemObjectInfo, memory, CL_MEM_SIZE);
}

cl_device_id device_of(cl_command_queue queue) {
    return info<cl_device_id>(below().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

cl_int status_of(cl_event event) {
    cl_int status = CL_COMPLETE;
    const cl_int error = below().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                sizeof status, &status, nullptr);
    return error == CL_SUCCESS ? status : error;
}

cl_int await_status(cl_event event, std::chrono::nanoseconds patience) {
    using namespace std::chrono;
    for (const auto start = steady_clock::now();;) {
        const cl_int status = status_of(event);
        const auto waited = steady_clock::now() - start;
        if (status <= CL_COMPLETE || waited >= patience) return status;
        // The shortest sleep takes some 50 microseconds, and a CPU device needs this core.
        if (waited < microseconds(500)) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(waited / 32);
        }
    }
}

std::string source_in(const Call& call) {
    const auto [context, count, pieces, lengths, error] =
        call.as(&api::Table::clCreateProgramWithSource);
    std::string source;
    for (cl_uint i = 0; i < count; ++i)
        source += lengths && lengths[i] ? std::string_view(pieces[i], lengths[i]) : pieces[i];
    return source;
}

}  // namespace anycl::layers
