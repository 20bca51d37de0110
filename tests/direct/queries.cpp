// What the stand-in says of itself and of its objects.
#include <array>
#include <cstring>
#include <span>
#include <string>

#include "direct/numbers.hpp"
#include "direct/stand_in.hpp"

namespace anycl::test::direct {
namespace {

using api::Table;

struct Reply {
    size_t capacity;
    void* value;
    size_t* size;

    cl_int text(const char* text) const {
        return answer(text, std::strlen(text) + 1, capacity, value, size);
    }
    template <typename Value>
    cl_int operator()(const Value& result) const {
        return answer(&result, sizeof result, capacity, value, size);
    }
};

template <Handle Kind>
void to_numbers(void* value, size_t size) {
    for (Kind& handle : std::span(static_cast<Kind*>(value), size / sizeof(Kind)))
        handle = number_of(handle);
}

void translate_answer(cl_uint name, void* value, size_t size) {
    switch (name) {
        case CL_DEVICE_PLATFORM: to_numbers<cl_platform_id>(value, size); break;
        case CL_DEVICE_PARENT_DEVICE:
        case CL_CONTEXT_DEVICES:
        case CL_QUEUE_DEVICE:
        case CL_PROGRAM_DEVICES: to_numbers<cl_device_id>(value, size); break;
        case CL_QUEUE_CONTEXT:
        case CL_MEM_CONTEXT:
        case CL_SAMPLER_CONTEXT:
        case CL_PROGRAM_CONTEXT:
        case CL_KERNEL_CONTEXT:
        case CL_EVENT_CONTEXT: to_numbers<cl_context>(value, size); break;
        case CL_EVENT_COMMAND_QUEUE: to_numbers<cl_command_queue>(value, size); break;
        case CL_MEM_ASSOCIATED_MEMOBJECT:
        case CL_IMAGE_BUFFER: to_numbers<cl_mem>(value, size); break;
        case CL_KERNEL_PROGRAM: to_numbers<cl_program>(value, size); break;
        case CL_CONTEXT_PROPERTIES:
            if (auto* list = static_cast<cl_context_properties*>(value);
                size > sizeof *list && list[0] == CL_CONTEXT_PLATFORM)
                to_numbers<cl_platform_id>(list + 1, sizeof *list);
            break;
        default: break;
    }
}

/// `Last` is the object's last query in OpenCL 1.2.
template <auto Slot, cl_uint Last, Handle Kind>
cl_int CL_API_CALL query(Kind handle, cl_uint name, size_t capacity, void* value, size_t* size) {
    if (name > Last) return CL_INVALID_VALUE;
    size_t length = 0;
    if (const cl_int code = relay(pocl().*Slot, handle, name, capacity, value, &length))
        return code;
    if (value) translate_answer(name, value, length);
    if (size) *size = length;
    return CL_SUCCESS;
}

cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_uint name, size_t capacity,
                                 void* value, size_t* size) {
    if (!object_of(platform)) return CL_INVALID_PLATFORM;
    const Reply reply{capacity, value, size};
    switch (name) {
        case CL_PLATFORM_PROFILE: return reply.text("FULL_PROFILE");
        case CL_PLATFORM_VERSION: return reply.text("OpenCL 1.2 stand-in");
        case CL_PLATFORM_NAME: return reply.text("Direct");
        case CL_PLATFORM_VENDOR: return reply.text("anycl's tests");
        case CL_PLATFORM_EXTENSIONS: return reply.text("");
        default: return CL_INVALID_VALUE;
    }
}

cl_int CL_API_CALL device_info(cl_device_id device, cl_uint name, size_t capacity, void* value,
                               size_t* size) {
    if (!object_of(device)) return CL_INVALID_DEVICE;
    const Reply reply{capacity, value, size};
    const size_t group_size = is_set("DIRECT_GROUPS", "by-kernel") ? 1024 : 1;
    switch (name) {
        case CL_DEVICE_NAME: return reply.text("Direct device");
        case CL_DEVICE_VERSION: return reply.text("OpenCL 1.2 ");
        case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 1.2 ");
        case CL_DEVICE_EXTENSIONS:
            return reply.text(
                "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
                "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                "cl_khr_local_int32_extended_atomics cl_khr_3d_image_writes");
        case CL_DEVICE_TYPE:
            return reply(static_cast<cl_device_type>(
                is_set("DIRECT_TYPE", "gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU));
        case CL_DEVICE_DOUBLE_FP_CONFIG: return reply(cl_device_fp_config{0});
        case CL_DEVICE_HALF_FP_CONFIG: return CL_INVALID_VALUE;
        case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return reply(cl_uint{0});
        case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply(group_size);
        case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply(std::array<size_t, 3>{group_size, 1, 1});
        case CL_DEVICE_EXECUTION_CAPABILITIES:
            return reply(cl_device_exec_capabilities{CL_EXEC_KERNEL});
        case CL_DEVICE_QUEUE_PROPERTIES:
            return reply(cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
        default:
            return query<&Table::clGetDeviceInfo, CL_DEVICE_PRINTF_BUFFER_SIZE>(
                device, name, capacity, value, size);
    }
}

cl_int CL_API_CALL group_info(cl_kernel kernel, cl_device_id device, cl_uint name, size_t capacity,
                              void* value, size_t* size) {
    const Reply reply{capacity, value, size};
    if (object_of(kernel) && name == CL_KERNEL_WORK_GROUP_SIZE) return reply(group_limit(kernel));
    if (object_of(kernel) && name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        return reply(size_t{1});
    return relay(pocl().clGetKernelWorkGroupInfo, kernel, device, name, capacity, value, size);
}

}  // namespace

cl_int answer(const void* bytes, size_t count, size_t capacity, void* value, size_t* size) {
    if (value && capacity < count) return CL_INVALID_VALUE;
    if (value) std::memcpy(value, bytes, count);
    if (size) *size = count;
    return CL_SUCCESS;
}

void add_queries(Table& table) {
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceInfo = device_info;
    table.clGetKernelWorkGroupInfo = group_info;
    table.clGetContextInfo = query<&Table::clGetContextInfo, CL_CONTEXT_NUM_DEVICES>;
    table.clGetCommandQueueInfo = query<&Table::clGetCommandQueueInfo, CL_QUEUE_PROPERTIES>;
    table.clGetMemObjectInfo = query<&Table::clGetMemObjectInfo, CL_MEM_OFFSET>;
    table.clGetImageInfo = query<&Table::clGetImageInfo, CL_IMAGE_NUM_SAMPLES>;
    table.clGetSamplerInfo = query<&Table::clGetSamplerInfo, CL_SAMPLER_FILTER_MODE>;
    table.clGetProgramInfo = query<&Table::clGetProgramInfo, CL_PROGRAM_KERNEL_NAMES>;
    table.clGetKernelInfo = query<&Table::clGetKernelInfo, CL_KERNEL_ATTRIBUTES>;
    table.clGetEventInfo = query<&Table::clGetEventInfo, CL_EVENT_CONTEXT>;
}

}  // namespace anycl::test::direct
