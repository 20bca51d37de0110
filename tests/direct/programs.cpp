// The stand-in's programs and kernels. Its compiler knows only OpenCL C 1.2, without float64, and
// like Apple's it refuses two spaces between options.
#include <cstring>
#include <string>

#include "direct/callbacks.hpp"
#include "direct/stand_in.hpp"
#include "dispatch/refusal.hpp"

namespace anycl::test::direct {
namespace {

constexpr std::string_view source_prefix = R"(
#undef cl_khr_fp64
#undef cl_khr_fp16
#undef cl_khr_int64_base_atomics
#undef cl_khr_int64_extended_atomics
#define double no_float64
#define double2 no_float64
#define double3 no_float64
#define double4 no_float64
#define double8 no_float64
#define double16 no_float64
#line 1
)";

/// Only the argument info tells an object's number from an integer.
constexpr std::string_view option_prefix =
    "-cl-kernel-arg-info -cl-single-precision-constant -cl-std=CL1.2 ";

template <typename Query>
std::string text_of(Query query) {
    size_t size = 0;
    query(0, nullptr, &size);
    std::string text(size, '\0');
    query(size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

std::string source_of(cl_program program) {
    return text_of(
        [&](auto... rest) { return pocl().clGetProgramInfo(program, CL_PROGRAM_SOURCE, rest...); });
}

cl_program program_of(cl_kernel kernel) {
    cl_program program = nullptr;
    relay(pocl().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof program,
          static_cast<void*>(&program), nullptr);
    return program;
}

/// A program has argument info only if it asked for that itself.
cl_int CL_API_CALL argument_info(cl_kernel kernel, cl_uint index, cl_uint name, size_t capacity,
                                 void* value, size_t* size) {
    cl_device_id device = object_of(reinterpret_cast<cl_device_id>(1));
    const auto options = text_of([&](auto... rest) {
        return pocl().clGetProgramBuildInfo(program_of(kernel), device, CL_PROGRAM_BUILD_OPTIONS,
                                            rest...);
    });
    if (options.find("-cl-kernel-arg-info", 1) == std::string::npos)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return relay(pocl().clGetKernelArgInfo, kernel, index, name, capacity, value, size);
}

cl_int answer_without(std::string_view prefix, std::string text, auto... rest) {
    if (text.starts_with(prefix)) text.erase(0, prefix.size());
    return answer(text.c_str(), text.size() + 1, rest...);
}

cl_program CL_API_CALL create_from_source(cl_context context, cl_uint count, const char** strings,
                                          const size_t* lengths, cl_int* error) {
    if (count == 0 || !strings) return dispatch::fail<cl_program>(CL_INVALID_VALUE, error);
    std::string source(source_prefix);
    for (cl_uint i = 0; i < count; ++i)
        source.append(strings[i], lengths && lengths[i] ? lengths[i] : std::strlen(strings[i]));
    const char* whole = source.c_str();
    return relay(pocl().clCreateProgramWithSource, context, 1, &whole, nullptr, error);
}

std::string with_prefix(const char* options) {
    return std::string(option_prefix) + (options ? options : "");
}

cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id* devices,
                         const char* options, Callback<cl_program>::Function notify, void* data) {
    if (is_set("DIRECT_FAULT", "build")) return CL_BUILD_PROGRAM_FAILURE;
    for (const char* refused : {"-cl-std=CL2", "-cl-std=CL3", "  "}) {
        if (options && std::strstr(options, refused)) return CL_INVALID_BUILD_OPTIONS;
    }
    const auto [run, state] = Callback<cl_program>::wrap(notify, data);
    return relay(pocl().clBuildProgram, program, count, devices, with_prefix(options).c_str(), run,
                 state);
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (!value || size != sizeof(void*))
        return relay(pocl().clSetKernelArg, kernel, index, size, value);
    const auto info = [&](cl_uint name, auto... rest) {
        return relay(pocl().clGetKernelArgInfo, kernel, index, name, rest...);
    };
    cl_kernel_arg_address_qualifier space = 0;
    info(CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr);
    const auto type = text_of([&](auto... rest) { return info(CL_KERNEL_ARG_TYPE_NAME, rest...); });
    void* number = nullptr;
    std::memcpy(static_cast<void*>(&number), value, size);
    void* object = number;
    // PoCL keeps no argument info of a linked program, so there a buffer's number means the buffer.
    if (space == 0 ? object_of(static_cast<cl_mem>(number)) != nullptr
                   : space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        object = object_of(static_cast<cl_mem>(number));
        if (number && !object) return CL_INVALID_MEM_OBJECT;
    } else if (type == "sampler_t") {
        object = object_of(static_cast<cl_sampler>(number));
    }
    return relay(pocl().clSetKernelArg, kernel, index, size, static_cast<const void*>(&object));
}

}  // namespace

size_t group_limit(cl_kernel kernel) {
    if (!is_set("DIRECT_GROUPS", "by-kernel")) return 1;
    // A program from a binary shows no source, so it may have a barrier.
    const auto source = source_of(program_of(kernel));
    return source.empty() || source.find("barrier(") != std::string::npos ? 1 : 128;
}

void add_programs(api::Table& table) {
    table.clCreateProgramWithSource = create_from_source;
    table.clBuildProgram = build;
    table.clGetKernelArgInfo = argument_info;
    table.clSetKernelArg = set_argument;
    table.clCompileProgram = [](auto program, auto count, auto devices, const char* options,
                                auto header_count, auto headers, auto names, auto notify,
                                void* data) {
        const auto [run, state] = Callback<cl_program>::wrap(notify, data);
        return relay(pocl().clCompileProgram, program, count, devices, with_prefix(options).c_str(),
                     header_count, headers, names, run, state);
    };
    table.clLinkProgram = [](auto context, auto count, auto devices, auto options, auto input_count,
                             auto inputs, auto notify, void* data, cl_int* error) {
        const auto [run, state] = Callback<cl_program>::wrap(notify, data);
        return relay(pocl().clLinkProgram, context, count, devices, options, input_count, inputs,
                     run, state, error);
    };
    static const auto other_info = table.clGetProgramInfo;
    table.clGetProgramInfo = [](cl_program program, cl_uint name, auto... rest) {
        if (name != CL_PROGRAM_SOURCE) return other_info(program, name, rest...);
        return answer_without(source_prefix, source_of(object_of(program)), rest...);
    };
    table.clGetProgramBuildInfo = [](cl_program program, cl_device_id device, cl_uint name,
                                     auto... rest) {
        const auto query = [&](auto... reply) {
            return relay(pocl().clGetProgramBuildInfo, program, device, name, reply...);
        };
        return name == CL_PROGRAM_BUILD_OPTIONS
                   ? answer_without(option_prefix, text_of(query), rest...)
                   : query(rest...);
    };
}

}  // namespace anycl::test::direct
