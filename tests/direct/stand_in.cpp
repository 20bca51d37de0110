#include "direct/stand_in.hpp"

#include <bit>
#include <csignal>

#include <dlfcn.h>

#include "api/define_function.hpp"
#include "direct/callbacks.hpp"
#include "dispatch/refusal.hpp"

namespace anycl::test::direct {
namespace {

using api::Table;

cl_platform_id pocl_platform() {
    static const auto platform = [] {
        void* library = dlopen("libpocl.so.2", RTLD_LAZY);
        const auto look_up = reinterpret_cast<void* (*)(const char*)>(
            dlsym(library, "clGetExtensionFunctionAddress"));
        cl_platform_id id = nullptr;
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(look_up("clIcdGetPlatformIDsKHR"))(1, &id,
                                                                                       nullptr);
        return id;
    }();
    return platform;
}

template <auto Slot, typename Result, typename... Arguments>
Result CL_API_CALL relay_slot(Arguments... arguments) {
    return relay(pocl().*Slot, arguments...);
}

template <typename Result, typename... Arguments>
Result CL_API_CALL refuse(Arguments... arguments) {
    return dispatch::fail<Result>(CL_INVALID_OPERATION, arguments...);
}

cl_device_type type_for_pocl(cl_device_type type) {
    if (!is_set("DIRECT_TYPE", "gpu")) return type;
    if (type == CL_DEVICE_TYPE_GPU) return CL_DEVICE_TYPE_CPU;
    return type == CL_DEVICE_TYPE_CPU ? CL_DEVICE_TYPE_GPU : type;
}

std::vector<cl_context_properties> for_pocl(const cl_context_properties* properties) {
    std::vector<cl_context_properties> list;
    for (; properties && *properties; properties += 2) {
        const auto platform = object_of(reinterpret_cast<cl_platform_id>(properties[1]));
        list.push_back(properties[0]);
        list.push_back(properties[0] == CL_CONTEXT_PLATFORM
                           ? reinterpret_cast<cl_context_properties>(platform)
                           : properties[1]);
    }
    if (properties) list.push_back(0);
    return list;
}

void add_devices(Table& table) {
    table.clGetPlatformIDs = [](cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
        if (platforms && capacity > 0) *platforms = number_of(pocl_platform());
        if (count) *count = 1;
        return CL_SUCCESS;
    };
    table.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, auto... rest) {
        if (is_set("DIRECT_FAULT", "crash")) std::raise(SIGSEGV);
        // Real libraries call their own exports too, which the dynamic linker binds to a loader's.
        size_t size = 0;
        if (const cl_int code = clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, nullptr, &size))
            return code;
        return relay(pocl().clGetDeviceIDs, platform, type_for_pocl(type), rest...);
    };
    table.clCreateContext = [](const cl_context_properties* properties, auto... rest) {
        return relay(pocl().clCreateContext, for_pocl(properties).data(), rest...);
    };
    table.clCreateContextFromType = [](const cl_context_properties* properties, cl_device_type type,
                                       auto... rest) {
        return relay(pocl().clCreateContextFromType, for_pocl(properties).data(),
                     type_for_pocl(type), rest...);
    };
    table.clGetExtensionFunctionAddress = [](auto) -> void* { return nullptr; };
    table.clGetExtensionFunctionAddressForPlatform = [](auto, auto) -> void* { return nullptr; };
}

void add_commands(Table& table) {
    table.clCreateCommandQueue = [](cl_context context, cl_device_id device,
                                    cl_command_queue_properties properties, cl_int* error) {
        if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
            return dispatch::fail<cl_command_queue>(CL_INVALID_QUEUE_PROPERTIES, error);
        return relay(pocl().clCreateCommandQueue, context, device, properties, error);
    };
    table.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             const cl_image_desc* description, auto... rest) {
        cl_image_desc own = description ? *description : cl_image_desc{};
        own.buffer = object_of(own.buffer);
        return relay(pocl().clCreateImage, context, flags, format, description ? &own : nullptr,
                     rest...);
    };
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t* offset, const size_t* global,
                                      const size_t* local, auto... rest) -> cl_int {
        static constexpr size_t single[] = {1, 1, 1};
        const size_t limit = group_limit(kernel);
        if (!local && limit == 1) local = single;
        for (cl_uint i = 0; local && i < std::min(dimensions, 3U); ++i) {
            if (local[i] > (i == 0 ? limit : 1)) return CL_INVALID_WORK_GROUP_SIZE;
        }
        return relay(pocl().clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global,
                     local, rest...);
    };
    // PoCL's own function ends the process.
    table.clEnqueueWaitForEvents = [](auto... all) {
        return relay(pocl().clEnqueueBarrierWithWaitList, all..., nullptr);
    };
    table.clEnqueueNativeKernel = refuse;
    table.clSetEventCallback = [](cl_event event, cl_int status, auto function, void* data) {
        const auto [run, state] = Callback<cl_event, cl_int>::wrap(function, data);
        return relay(pocl().clSetEventCallback, event, status, run, state);
    };
    table.clSetMemObjectDestructorCallback = [](cl_mem memory, auto function, void* data) {
        const auto [run, state] = Callback<cl_mem>::wrap(function, data);
        return relay(pocl().clSetMemObjectDestructorCallback, memory, run, state);
    };
}

// These keep what they are given for the functions of OpenCL 1.x, and drop it for later ones.
#define IN_VERSION_1(...) __VA_ARGS__
#define IN_VERSION_2(...)
#define IN_VERSION_3(...)

Table make_table() {
    Table table{};
#define ANYCL_FUNCTION(name, count, major, minor, extension)                   \
    IN_VERSION_##major(if (sizeof(extension) == 1 && pocl().name) table.name = \
                           relay_slot<&Table::name>;                           \
                       else table.name = refuse;)
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
    add_devices(table);
    add_commands(table);
    add_queries(table);
    add_programs(table);
    return table;
}

const Table& own_table() {
    static const Table table = make_table();
    return table;
}

template <auto Slot>
struct Exported {
    static auto call(auto... arguments) { return (own_table().*Slot)(arguments...); }
};

}  // namespace

const api::Table& pocl() { return **reinterpret_cast<const Table* const*>(pocl_platform()); }

}  // namespace anycl::test::direct

#define ANYCL_FUNCTION(name, count, major, ...) \
    IN_VERSION_##major(ANYCL_DEFINE_FUNCTION(name, count, anycl::test::direct::Exported))
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
