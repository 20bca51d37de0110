// A driver made of PoCL, with one platform for each row of `variants`. Each table ends at an
// unreadable page. SHIM_PLATFORM=NAME offers only that one.
//
// Platforms and devices are the shim's own. Other objects are PoCL's, with the table pointer
// replaced, so PoCL itself can serve as the reference in the same process.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <string>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "api/functions.hpp"
#include "dispatch/refusal.hpp"
#include "text/strings.hpp"

namespace {

using namespace anycl;
using api::Table;

struct Variant {
    const char* name;
    api::Version version;
    std::string_view without;
};

constexpr Variant variants[] = {
    {"1.0", {1, 0}, ""},
    {"1.1", {1, 1}, ""},
    {"1.2", {1, 2}, ""},
    // This variant has the user events and sub-buffers with which to test the emulations for 1.0.
    {"patchy",
     {1, 2},
     "clSetEventCallback clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect "
     "clEnqueueFillBuffer clEnqueueFillImage clEnqueueBarrierWithWaitList clEnqueueWaitForEvents"},
    {"modern",
     {3, 0},
     "clCreateBuffer clCreateImage clCreateImage2D clCreateImage3D clCreateCommandQueue "
     "clCreateSampler clEnqueueTask clEnqueueMarker clEnqueueBarrier clEnqueueWaitForEvents "
     "clUnloadCompiler clSetProgramSpecializationConstant"},
};

struct Platform {
    const void* table;
    const void* device_table;
    const Variant* variant;

    cl_platform_id id() { return reinterpret_cast<cl_platform_id>(&table); }
    cl_device_id device() { return reinterpret_cast<cl_device_id>(&device_table); }
};

Platform platforms[std::size(variants)];
const Table* pocl;
cl_platform_id pocl_platform;
cl_device_id pocl_device;

template <typename Type, typename... Candidates>
concept OneOf = (std::same_as<Type, Candidates> || ...);
template <typename Type>
concept Object =
    OneOf<Type, cl_context, cl_command_queue, cl_mem, cl_sampler, cl_program, cl_kernel, cl_event>;

Platform& owner(const void* handle) {
    return *std::ranges::find(platforms, *static_cast<const void* const*>(handle),
                              &Platform::table);
}

void adopt(void* object, const Platform& platform) {
    if (object) *static_cast<const void**>(object) = platform.table;
}

auto inward(auto argument) { return argument; }
cl_platform_id inward(cl_platform_id) { return pocl_platform; }
cl_device_id inward(cl_device_id device) { return device ? pocl_device : nullptr; }
const cl_device_id* inward(const cl_device_id* devices) { return devices ? &pocl_device : nullptr; }

void outward(auto, const Platform&) {}
void outward(cl_event* event, const Platform& platform) {
    if (event) adopt(*event, platform);
}

template <auto slot, typename Result, typename Handle, typename... Rest>
Result relay(Handle handle, Rest... rest) {
    if constexpr (std::is_void_v<Result>) {
        (pocl->*slot)(inward(handle), inward(rest)...);
    } else if constexpr (Object<Handle>) {
        const Platform& platform = owner(handle);
        const Result result = (pocl->*slot)(handle, inward(rest)...);
        if constexpr (Object<Result>) adopt(result, platform);
        if (std::is_pointer_v<Result> == (result != Result{})) (outward(rest, platform), ...);
        return result;
    } else {
        return (pocl->*slot)(inward(handle), inward(rest)...);
    }
}

template <auto slot>
cl_int relay() {
    return (pocl->*slot)();
}

/// A query whose answer may be PoCL's device or platform.
template <auto slot, typename Handle>
cl_int relay_query(Handle handle, cl_uint name, size_t capacity, void* value, size_t* size) {
    Platform& platform = owner(handle);
    const api::Version version = platform.variant->version;
    if (version < api::Version{1, 1} && name == CL_EVENT_CONTEXT) return CL_INVALID_VALUE;

    std::string text;
    if (name == CL_PLATFORM_NAME) text = text::concat("Shim ", platform.variant->name);
    if (name == CL_PLATFORM_VERSION || name == CL_DEVICE_VERSION)
        text = "OpenCL " + version.text() + " shim";
    if (!text.empty()) {
        if (value && capacity <= text.size()) return CL_INVALID_VALUE;
        if (value) std::memcpy(value, text.c_str(), text.size() + 1);
        if (size) *size = text.size() + 1;
        return CL_SUCCESS;
    }
    const cl_int code = (pocl->*slot)(inward(handle), name, capacity, value, size);
    if (code != CL_SUCCESS || !value) return code;
    if (name == CL_DEVICE_PLATFORM) *static_cast<cl_platform_id*>(value) = platform.id();
    if (name == CL_CONTEXT_DEVICES || name == CL_QUEUE_DEVICE || name == CL_PROGRAM_DEVICES) {
        *static_cast<cl_device_id*>(value) = platform.device();
    }
    return CL_SUCCESS;
}

cl_int get_devices(cl_platform_id id, cl_device_type type, cl_uint, cl_device_id* devices,
                   cl_uint* count) {
    if (!(type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT))) return CL_DEVICE_NOT_FOUND;
    if (devices) *devices = owner(id).device();
    if (count) *count = 1;
    return CL_SUCCESS;
}

cl_context create_context(Platform& platform, cl_int* error) {
    cl_context context = pocl->clCreateContext(nullptr, 1, &pocl_device, nullptr, nullptr, error);
    adopt(context, platform);
    return context;
}

void relay_everything(Table& table) {
#define ANYCL_FUNCTION(name, ...) table.name = relay<&Table::name>;
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
    table.clGetPlatformInfo = relay_query<&Table::clGetPlatformInfo>;
    table.clGetDeviceInfo = relay_query<&Table::clGetDeviceInfo>;
    table.clGetContextInfo = relay_query<&Table::clGetContextInfo>;
    table.clGetCommandQueueInfo = relay_query<&Table::clGetCommandQueueInfo>;
    table.clGetProgramInfo = relay_query<&Table::clGetProgramInfo>;
    table.clGetEventInfo = relay_query<&Table::clGetEventInfo>;
    table.clGetDeviceIDs = get_devices;
    table.clCreateContext = [](auto, auto, const cl_device_id* devices, auto, auto, cl_int* error) {
        return create_context(owner(*devices), error);
    };
    table.clCreateContextFromType = [](const cl_context_properties* list, auto, auto, auto,
                                       cl_int* error) {
        return create_context(owner(reinterpret_cast<void*>(list[1])), error);
    };
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint capacity, cl_kernel* kernels,
                                        cl_uint* count) {
        cl_uint created = 0;
        const cl_int code = pocl->clCreateKernelsInProgram(program, capacity, kernels, &created);
        for (cl_uint i = 0; kernels && code == CL_SUCCESS && i < created; ++i)
            adopt(kernels[i], owner(program));
        if (count) *count = created;
        return code;
    };
    // PoCL's own function ends the process.
    table.clEnqueueWaitForEvents = [](cl_command_queue queue, cl_uint count,
                                      const cl_event* events) {
        return pocl->clEnqueueBarrierWithWaitList(queue, count, events, nullptr);
    };
}

/// Rejects the flags of OpenCL 1.2, and under 1.0 an offset, as a driver of that age does.
void reject_later_arguments(Table& table, api::Version version) {
    if (version >= api::Version{1, 2}) return;
    static constexpr auto with_old_flags = []<auto slot>(cl_context context, cl_mem_flags flags,
                                                         auto... rest) {
        return flags >= CL_MEM_HOST_WRITE_ONLY ? dispatch::fail<cl_mem>(CL_INVALID_VALUE, rest...)
                                               : relay<slot, cl_mem>(context, flags, rest...);
    };
    table.clCreateBuffer = [](auto... all) {
        return with_old_flags.operator()<&Table::clCreateBuffer>(all...);
    };
    table.clCreateImage2D = [](auto... all) {
        return with_old_flags.operator()<&Table::clCreateImage2D>(all...);
    };
    table.clEnqueueMapBuffer = [](auto queue, auto buffer, auto blocking, cl_map_flags flags,
                                  auto... rest) {
        return flags >= CL_MAP_WRITE_INVALIDATE_REGION
                   ? dispatch::fail<void*>(CL_INVALID_VALUE, rest...)
                   : relay<&Table::clEnqueueMapBuffer, void*>(queue, buffer, blocking, flags,
                                                              rest...);
    };
    if (version >= api::Version{1, 1}) return;
    table.clEnqueueNDRangeKernel = [](auto queue, auto kernel, auto dimensions,
                                      const size_t* offset, auto... rest) {
        return offset ? CL_INVALID_GLOBAL_OFFSET
                      : relay<&Table::clEnqueueNDRangeKernel, cl_int>(queue, kernel, dimensions,
                                                                      offset, rest...);
    };
}

const void* make_table(const Variant& variant) {
    Table table{};
    relay_everything(table);
    reject_later_arguments(table, variant.version);

    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto* pages = static_cast<char*>(
        mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages + page, page, PROT_NONE);
    const std::size_t length = api::guaranteed_slots(variant.version);
    void** slots = reinterpret_cast<void**>(pages + page) - length;
    const auto relays = std::bit_cast<api::Slots>(table);
    for (std::size_t slot = 0; slot < length; ++slot) {
        const api::Function& function = api::functions[slot];
        const bool is_kept = function.is_core() && !text::has_word(variant.without, function.name);
        if (is_kept && reinterpret_cast<void* const*>(pocl)[slot]) slots[slot] = relays[slot];
    }
    return slots;
}

bool start() {
    void* library = dlopen("libpocl.so.2", RTLD_LAZY);
    if (!library) return false;
    const auto look_up =
        reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(look_up("clIcdGetPlatformIDsKHR"))(
        1, &pocl_platform, nullptr);
    pocl = *reinterpret_cast<const Table* const*>(pocl_platform);
    if (pocl->clGetDeviceIDs(pocl_platform, CL_DEVICE_TYPE_CPU, 1, &pocl_device, nullptr))
        return false;
    std::ranges::transform(variants, platforms, [](const Variant& variant) {
        const void* table = make_table(variant);
        return Platform{table, table, &variant};
    });
    return true;
}

cl_int get_platforms(cl_uint capacity, cl_platform_id* ids, cl_uint* count) {
    static const bool has_started = start();
    if (!has_started) return CL_PLATFORM_NOT_FOUND_KHR;
    const char* only = std::getenv("SHIM_PLATFORM");
    cl_uint offered = 0;
    for (Platform& platform : platforms) {
        if (only && std::strcmp(only, platform.variant->name) != 0) continue;
        if (ids && offered < capacity) ids[offered] = platform.id();
        ++offered;
    }
    if (count) *count = offered;
    return CL_SUCCESS;
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    const bool is_known = std::string_view(func_name) == "clIcdGetPlatformIDsKHR";
    return is_known ? reinterpret_cast<void*>(get_platforms) : nullptr;
}
