#include "mock/objects.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <list>
#include <mutex>

#include "mock/scenario.hpp"
#include "mock/slot.hpp"
#include "text/strings.hpp"

namespace anycl::mock {
namespace {

Object* as_object(void* handle) { return static_cast<Object*>(handle); }

/// Where a query's answer goes.
struct Reply {
    size_t capacity;
    void* value;
    size_t* size;

    cl_int bytes(const void* source, size_t count) const {
        if (value && capacity < count) return CL_INVALID_VALUE;
        if (value && count > 0) std::memcpy(value, source, count);
        if (size) *size = count;
        return CL_SUCCESS;
    }
    cl_int text(const std::string& string) const {
        return bytes(string.c_str(), string.size() + 1);
    }
    template <typename Value>
    cl_int of(Value answer) const {
        return bytes(&answer, sizeof answer);
    }
};

template <typename Handle>
Handle created(Object* object, cl_int* error, cl_int code = CL_SUCCESS) {
    if (error) *error = code;
    return code == CL_SUCCESS ? reinterpret_cast<Handle>(object) : nullptr;
}

cl_device_type type_bits(const Object& device) {
    if (device.type == "cpu") return CL_DEVICE_TYPE_CPU;
    return device.type == "accelerator" ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_GPU;
}

std::string version_text() { return "OpenCL " + setting("version", "3.0") + " mock"; }

/// Returns the name of the first device of the context that an object belongs to.
const std::string& device_name(void* handle) {
    const Object* object = as_object(handle);
    while (object->parent != &platform()) object = object->parent;
    return object->parts.front()->name;
}

cl_int CL_API_CALL get_platform_info(cl_platform_id, cl_uint query, size_t capacity, void* value,
                                     size_t* size) {
    const Reply reply{capacity, value, size};
    switch (query) {
        case CL_PLATFORM_NAME: return reply.text(platform().name);
        case CL_PLATFORM_VENDOR: return reply.text("Mock Vendor");
        case CL_PLATFORM_VERSION: return reply.text(version_text());
        case CL_PLATFORM_PROFILE: return reply.text("FULL_PROFILE");
        case CL_PLATFORM_EXTENSIONS: return reply.text("cl_khr_icd");
        case CL_PLATFORM_ICD_SUFFIX_KHR: return reply.text("MOCK");
        default: return CL_INVALID_VALUE;
    }
}

std::vector<Object*> devices_of_type(cl_device_type type) {
    if (!finds_what_it_needs()) return {};
    auto devices = platform().parts;
    if (type == CL_DEVICE_TYPE_DEFAULT && !devices.empty()) return {devices.front()};
    std::erase_if(devices,
                  [type](const Object* device) { return (type_bits(*device) & type) == 0; });
    return devices;
}

cl_int CL_API_CALL get_device_ids(cl_platform_id, cl_device_type type, cl_uint capacity,
                                  cl_device_id* ids, cl_uint* count) {
    if (misbehave("list")) return CL_OUT_OF_HOST_MEMORY;
    if (has("no-custom-type") && type != CL_DEVICE_TYPE_ALL && (type & CL_DEVICE_TYPE_CUSTOM) != 0)
        return CL_INVALID_DEVICE_TYPE;
    auto devices = devices_of_type(type);
    if (setting("nonsense") == "null-device") devices = {nullptr};
    if (count)
        *count = setting("nonsense") == "many-devices" ? ~0U : static_cast<cl_uint>(devices.size());
    for (size_t i = 0; ids && i < std::min<size_t>(capacity, devices.size()); ++i) {
        ids[i] = reinterpret_cast<cl_device_id>(devices[i]);
    }
    return devices.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

/// Answers the few device queries that the array engine cannot do without.
cl_int reply_with_limit(cl_uint query, const Reply& reply) {
    switch (query) {
        case CL_DEVICE_VENDOR_ID:
        case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.of<cl_uint>(1);
        case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        case CL_DEVICE_MAX_PARAMETER_SIZE: return reply.of<size_t>(256);
        case CL_DEVICE_SINGLE_FP_CONFIG: return reply.of<cl_ulong>(CL_FP_ROUND_TO_NEAREST);
        case CL_DEVICE_LOCAL_MEM_SIZE:
        case CL_DEVICE_GLOBAL_MEM_SIZE:
        case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.of<cl_ulong>(1 << 20);
        default: return CL_INVALID_VALUE;
    }
}

cl_int CL_API_CALL get_device_info(cl_device_id id, cl_uint query, size_t capacity, void* value,
                                   size_t* size) {
    const Object& device = *as_object(id);
    const Reply reply{capacity, value, size};
    if (query == CL_DEVICE_PROFILE && misbehave("profile", device.name)) return CL_OUT_OF_RESOURCES;
    const auto pci = text::split(device.pci_address, ":.");
    const auto field = [&pci](size_t index) {
        return text::parse<cl_uint>(pci.at(index), 16).value();
    };
    switch (query) {
        case CL_DEVICE_NAME: return reply.text(device.name);
        case CL_DEVICE_VENDOR: return reply.text("Mock Vendor");
        case CL_DEVICE_IMAGE_SUPPORT: return reply.of<cl_bool>(!has("no-images"));
        case CL_DEVICE_VERSION: return reply.text(version_text());
        case CL_DEVICE_PROFILE:
            return has("embedded") ? reply.text("EMBEDDED_PROFILE") : CL_INVALID_VALUE;
        case CL_DEVICE_TYPE: return reply.of(type_bits(device));
        case CL_DEVICE_PLATFORM: return reply.of(&platform());
        case CL_DEVICE_HOST_UNIFIED_MEMORY:
            return reply.of<cl_bool>(device.type == "igpu" || device.type == "cpu");
        case CL_DEVICE_EXTENSIONS:
            return reply.text(setting("extensions") + (pci.empty() ? "" : " cl_khr_pci_bus_info"));
        case CL_DEVICE_PCI_BUS_INFO_KHR:
            return reply.of(cl_device_pci_bus_info_khr{field(0), field(1), field(2), field(3)});
        default: return has("embedded") ? reply_with_limit(query, reply) : CL_INVALID_VALUE;
    }
}

cl_context make_context(std::vector<Object*> devices, cl_int* error) {
    if (devices.empty()) return created<cl_context>(nullptr, error, CL_DEVICE_NOT_FOUND);
    const bool fails =
        misbehave("context", devices.front()->name) || !opens_files("context-needs-file");
    Object* context = make_object(&platform());
    context->parts = std::move(devices);
    return created<cl_context>(context, error, fails ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS);
}

void add_contexts(api::Table& table) {
    set_slot(table.clCreateContext,
             [](auto, cl_uint count, const cl_device_id* ids, auto, auto, cl_int* error) {
                 std::vector<Object*> devices(count);
                 std::transform(ids, ids + count, devices.begin(), as_object);
                 return make_context(devices, error);
             });
    set_slot(table.clCreateContextFromType,
             [](auto, cl_device_type type, auto, auto, cl_int* error) {
                 return make_context(devices_of_type(type), error);
             });
    set_slot(table.clGetContextInfo, [](cl_context context, cl_uint query, auto... reply) {
        const auto& devices = as_object(context)->parts;
        if (query != CL_CONTEXT_DEVICES) return CL_INVALID_VALUE;
        return Reply{reply...}.bytes(devices.data(), devices.size() * sizeof(void*));
    });
    set_slot(table.clCreateCommandQueue, [](cl_context context, auto, auto, cl_int* error) {
        return created<cl_command_queue>(make_object(as_object(context)), error);
    });
    if (!has("embedded")) return;
    set_slot(table.clGetCommandQueueInfo, [](cl_command_queue queue, cl_uint query, auto... reply) {
        const Object* context = as_object(queue)->parent;
        if (query == CL_QUEUE_CONTEXT) return Reply{reply...}.of(context);
        if (query == CL_QUEUE_DEVICE) return Reply{reply...}.of(context->parts.front());
        return query == CL_QUEUE_PROPERTIES ? Reply{reply...}.of(cl_ulong{0}) : CL_INVALID_VALUE;
    });
}

void add_programs(api::Table& table) {
    set_slot(table.clCreateProgramWithSource,
             [](cl_context context, auto, auto, auto, cl_int* error) {
                 return created<cl_program>(make_object(as_object(context)), error);
             });
    set_slot(table.clBuildProgram, [](cl_program program, auto...) {
        claim_group("build-group");
        return misbehave("build", device_name(program)) ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
    });
    set_slot(table.clGetProgramBuildInfo, [](auto, auto, cl_uint query, auto... reply) {
        return query == CL_PROGRAM_BUILD_LOG ? Reply{reply...}.text(setting("build-log"))
                                             : CL_INVALID_VALUE;
    });
    set_slot(table.clCreateKernel, [](cl_program program, auto, cl_int* error) {
        Object* kernel = make_object(as_object(program));
        kernel->parts.resize(2);
        return created<cl_kernel>(kernel, error);
    });
}

/// Does what src/probe/test_kernel.cl does.
void run_test_kernel(const std::vector<cl_uint>& input, std::vector<cl_uint>& output, size_t row) {
    const auto error = text::parse<cl_uint>(setting("ulps-off")).value_or(0);
    for (cl_uint i = 0; i < row; ++i) {
        output.at(i) = input.at(i) * 3 + i;
        const double x = std::bit_cast<float>(input.at(row + i));
        const double y = std::bit_cast<float>(input.at(2 * row + i));
        size_t at = i;
        for (const double exact :
             {std::sqrt(x), std::log(x), std::exp(y), std::sin(y), std::pow(x, y)})
            output.at(at += row) = std::bit_cast<cl_uint>(static_cast<float>(exact)) - error;
    }
    if (has("wrong-results")) ++output.at(row - 1);
}

/// Adds just enough functions to run the test kernel.
void add_execution(api::Table& table) {
    set_slot(table.clCreateBuffer,
             [](cl_context context, auto, size_t size, void* host, cl_int* error) {
                 Object* buffer = make_object(as_object(context));
                 buffer->contents.resize(size / sizeof(cl_uint) + 1);
                 if (host) std::memcpy(buffer->contents.data(), host, size);
                 return created<cl_mem>(buffer, error);
             });
    set_slot(table.clSetKernelArg,
             [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
                 if (index >= 2 || size != sizeof(cl_mem) || !value) return CL_INVALID_ARG_VALUE;
                 as_object(kernel)->parts[index] = *static_cast<Object* const*>(value);
                 return CL_SUCCESS;
             });
    set_slot(table.clEnqueueNDRangeKernel,
             [](cl_command_queue queue, cl_kernel kernel, auto, auto, const size_t* size, auto...) {
                 if (misbehave("run", device_name(queue))) return CL_OUT_OF_RESOURCES;
                 const auto& buffers = as_object(kernel)->parts;
                 run_test_kernel(buffers[0]->contents, buffers[1]->contents, *size);
                 return CL_SUCCESS;
             });
    set_slot(table.clEnqueueReadBuffer,
             [](auto, cl_mem buffer, auto, auto, size_t size, void* host, auto...) {
                 std::memcpy(host, as_object(buffer)->contents.data(), size);
                 return CL_SUCCESS;
             });
}

}  // namespace

Object* make_object(Object* parent) {
    static auto* const objects = new std::list<Object>;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    return &objects->emplace_back(
        Object{.table = parent->table, .dispatch_data = parent->dispatch_data, .parent = parent});
}

void add_working_functions(api::Table& table) {
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = get_device_ids;
    table.clGetDeviceInfo = get_device_info;
    add_contexts(table);
    add_programs(table);
    add_execution(table);
}

}  // namespace anycl::mock
