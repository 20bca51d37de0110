// A layer that gives any driver two habits of a GPU vendor's: every queue dies with a wild write,
// for which any launch of the kernel `poke` stands, and there is a function that anycl cannot know.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <string_view>

#include "api/functions.hpp"

namespace {

constinit anycl::api::Table below{};
constinit anycl::api::Table own{};
constinit std::atomic<bool> is_dead{false};

/// A dead queue accepts a command, and then fails it.
cl_int fail_later(cl_command_queue queue, cl_event* event) {
    if (!event) return CL_SUCCESS;
    cl_context context = nullptr;
    below.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
    *event = below.clCreateUserEvent(context, nullptr);
    return below.clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
              cl_event* event) {
    char name[256] = "";
    below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
    if (std::string_view(name) == "poke") {
        below.clFinish(queue);
        is_dead = true;
    }
    if (is_dead) return fail_later(queue, event);
    return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                        after, event);
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                   size_t size, void* host, cl_uint count, const cl_event* after, cl_event* event) {
    if (is_dead) return blocks ? CL_OUT_OF_RESOURCES : fail_later(queue, event);
    return below.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, count, after,
                                     event);
}

cl_int finish(cl_command_queue queue) {
    return is_dead ? CL_INVALID_COMMAND_QUEUE : below.clFinish(queue);
}

void* find_function(cl_platform_id platform, const char* name) {
    if (std::string_view(name) == "clWaitForQueueACME") return reinterpret_cast<void*>(finish);
    return below.clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_uint, size_t, void* value, size_t* size) {
    constexpr cl_uint api_version = 100;
    if (value) std::memcpy(value, &api_version, sizeof api_version);
    if (size) *size = sizeof api_version;
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint count, const anycl::api::Table* next,
                                                  cl_uint* own_count,
                                                  const anycl::api::Table** table) {
    *own_count = std::min<cl_uint>(count, sizeof below / sizeof(void*));
    std::memcpy(&below, next, *own_count * sizeof(void*));
    own = below;
    own.clEnqueueNDRangeKernel = launch;
    own.clEnqueueReadBuffer = read_buffer;
    own.clFinish = finish;
    own.clGetExtensionFunctionAddressForPlatform = find_function;
    *table = &own;
    return CL_SUCCESS;
}
}
