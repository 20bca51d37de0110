// Sound programs that do part of their work where a tool may not see it. The functions' types are
// spelt out, as the headers' names for them have changed.
#include "rig.hpp"

namespace subject {
namespace {

template <typename Result, typename... Parameters>
auto find(const Rig& rig, const char* name) {
    void* address = clGetExtensionFunctionAddressForPlatform(rig.platform, name);
    require(address != nullptr, name);
    return reinterpret_cast<Result(CL_API_CALL*)(Parameters...)>(address);
}

void command_buffer(Rig& rig) {
    require(rig.has_extension("cl_khr_command_buffer"), "command buffers");
    using Sizes = const std::size_t*;
    const auto create = find<void*, cl_uint, const cl_command_queue*, void*, cl_int*>(
        rig, "clCreateCommandBufferKHR");
    const auto record =
        find<cl_int, void*, cl_command_queue, void*, cl_kernel, cl_uint, Sizes, Sizes, Sizes,
             cl_uint, void*, void*, void*>(rig, "clCommandNDRangeKernelKHR");
    const auto finalize = find<cl_int, void*>(rig, "clFinalizeCommandBufferKHR");
    const auto enqueue = find<cl_int, cl_uint, void*, void*, cl_uint, const cl_event*, cl_event*>(
        rig, "clEnqueueCommandBufferKHR");
    const auto release = find<cl_int, void*>(rig, "clReleaseCommandBufferKHR");

    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    auto* done = rig.event();
    void* commands = create(1, &queue, nullptr, nullptr);
    require(commands != nullptr, "command buffers on a plain queue");
    check(record(commands, nullptr, nullptr, rig.kernel("set", buffer, 1), 1, nullptr, &length,
                 &group_size, 0, nullptr, nullptr, nullptr));
    check(finalize(commands));
    check(enqueue(0, nullptr, commands, 0, nullptr, done));
    check(clFlush(queue));
    expect_all(download(rig.queue(), buffer, {{*done}}), 1);
    check(release(commands));
}

/// A kernel whose first argument was a buffer that is gone, so that a pointer must replace it.
cl_kernel with_stale_argument(Rig& rig, cl_mem result) {
    cl_mem stale = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    auto* kernel = rig.kernel("increment", stale, result);
    check(clReleaseMemObject(stale));
    return kernel;
}

void unified_memory(Rig& rig) {
    require(rig.has_extension("cl_intel_unified_shared_memory"), "unified shared memory");
    const auto allocate =
        find<void*, cl_context, void*, std::size_t, cl_uint, cl_int*>(rig, "clHostMemAllocINTEL");
    const auto set = find<cl_int, cl_kernel, cl_uint, void*>(rig, "clSetKernelArgMemPointerINTEL");
    const auto copy = find<cl_int, cl_command_queue, cl_bool, void*, const void*, std::size_t,
                           cl_uint, const cl_event*, cl_event*>(rig, "clEnqueueMemcpyINTEL");
    const auto release = find<cl_int, cl_context, void*>(rig, "clMemBlockingFreeINTEL");

    auto* queue = rig.queue();
    auto* result = rig.unwritten_buffer();
    auto* kernel = with_stale_argument(rig, result);
    void* input = allocate(rig.context, nullptr, bytes, 0, nullptr);
    Values host(length, 1);
    check(copy(queue, CL_FALSE, input, host.data(), bytes, 0, nullptr, nullptr));
    check(set(kernel, 0, input));
    launch(queue, kernel);
    // Only this blocking copy orders the launch before the other queue's read.
    check(copy(queue, CL_TRUE, host.data(), input, bytes, 0, nullptr, nullptr));
    expect_all(download(rig.queue(), result), 2);
    check(release(rig.context, input));
}

void shared_virtual_memory(Rig& rig) {
    cl_device_svm_capabilities kinds = 0;
    clGetDeviceInfo(rig.device, CL_DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, nullptr);
    require(kinds != 0, "shared virtual memory");
    auto* queue = rig.queue();
    auto* result = rig.unwritten_buffer();
    auto* kernel = with_stale_argument(rig, result);
    void* input = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, bytes, 0);
    const Values ones(length, 1);
    check(clEnqueueSVMMemcpy(queue, CL_FALSE, input, ones.data(), bytes, 0, nullptr, nullptr));
    check(clSetKernelArgSVMPointer(kernel, 0, input));
    launch(queue, kernel);
    expect_all(download(queue, result), 2);
    clSVMFree(rig.context, input);
}

/// vendor_layer.cpp has this function.
void unknown_function(Rig& rig) {
    const auto wait = find<cl_int, cl_command_queue>(rig, "clWaitForQueueACME");
    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    fill(queue, buffer, 1);
    check(wait(queue));
    expect_all(download(rig.queue(), buffer), 1);
}

}  // namespace

Scenarios extensions() {
    return {
        {"command-buffer", command_buffer},
        {"unified-memory", unified_memory},
        {"shared-virtual-memory", shared_virtual_memory},
        {"unknown-function", unknown_function},
    };
}

}  // namespace subject
