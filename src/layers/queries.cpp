#include "layers/queries.hpp"

#include <thread>

namespace anycl::layers {

std::string name_of(cl_kernel kernel) {
    return info_text(below().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
}

std::string name_of(cl_device_id device) {
    return info_text(below().clGetDeviceInfo, device, CL_DEVICE_NAME);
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
