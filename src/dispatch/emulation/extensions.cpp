// Emulates optional features, which began as extensions or which a driver may simply not have.
#include <algorithm>
#include <span>

#include "dispatch/emulation/bodies.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch::emulation {
namespace {

/// Returns the extension's form of a core function, whose name ends in KHR.
template <typename Function>
Function khr_function(const Route& route, cl_device_id device, std::string_view extension,
                      std::string_view name) {
    const std::string khr_name = text::concat(name, "KHR");
    void* address = find_extension_function(route, device, extension, khr_name.c_str());
    if (!address) {
        refuse(route, name, text::concat("the driver lists ", extension, " but lacks ", khr_name));
    }
    return reinterpret_cast<Function>(address);
}

std::vector<cl_device_id> devices_of(const Route& route, cl_context context) {
    auto devices =
        info_list<cl_device_id>(route.calls.clGetContextInfo, context, CL_CONTEXT_DEVICES);
    require(!devices.empty(), CL_INVALID_CONTEXT);
    return devices;
}

}  // namespace

void* get_extension_function(const Route& route, cl_platform_id /*platform*/, const char* name) {
    const auto look_up = route.look_up ? route.look_up : route.native.clGetExtensionFunctionAddress;
    return look_up && name ? look_up(name) : nullptr;
}

cl_program create_program_with_il(const Route& route, cl_context context, const void* il,
                                  size_t size, cl_int* error) {
    const auto create = khr_function<decltype(&clCreateProgramWithIL)>(
        route, devices_of(route, context).front(), "cl_khr_il_program", "clCreateProgramWithIL");
    return create(context, il, size, error);
}

cl_int get_suggested_local_size(const Route& route, cl_command_queue queue, cl_kernel kernel,
                                cl_uint dimensions, const size_t* offset, const size_t* global_size,
                                size_t* local_size) {
    const auto suggest = khr_function<decltype(&clGetKernelSuggestedLocalWorkSize)>(
        route, info<cl_device_id>(route.calls.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
        "cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSize");
    return suggest(queue, kernel, dimensions, offset, global_size, local_size);
}

cl_int get_sub_group_info(const Route& route, cl_kernel kernel, cl_device_id device,
                          cl_kernel_sub_group_info name, size_t input_size, const void* input,
                          size_t capacity, void* value, size_t* size) {
    if (name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT || name == CL_KERNEL_MAX_NUM_SUB_GROUPS ||
        name == CL_KERNEL_COMPILE_NUM_SUB_GROUPS) {
        refuse(route, "clGetKernelSubGroupInfo", "cl_khr_subgroups lacks this query");
    }
    return route.calls.clGetKernelSubGroupInfoKHR(kernel, device, name, input_size, input, capacity,
                                                  value, size);
}

cl_int get_sub_group_info_khr(const Route& route, cl_kernel kernel, cl_device_id device,
                              cl_kernel_sub_group_info name, size_t input_size, const void* input,
                              size_t capacity, void* value, size_t* size) {
    return route.calls.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, capacity,
                                               value, size);
}

cl_program create_program_with_built_in_kernels(const Route& route, cl_context context,
                                                cl_uint count, const cl_device_id* devices,
                                                const char* /*names*/, cl_int* /*error*/) {
    const auto members = devices_of(route, context);
    require(count > 0 && devices, CL_INVALID_VALUE);
    for (cl_device_id device : std::span(devices, count)) {
        require(std::ranges::find(members, device) != members.end(), CL_INVALID_DEVICE);
    }
    refuse(route, "clCreateProgramWithBuiltInKernels", "the driver has no built-in kernels",
           CL_INVALID_VALUE);
}

cl_int unload_platform_compiler(const Route& /*route*/, cl_platform_id /*platform*/) {
    return CL_SUCCESS;
}

}  // namespace anycl::dispatch::emulation
