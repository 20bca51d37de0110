#include <anycl/info.hpp>

#include "api/errors.hpp"
#include "api/queries.hpp"
#include "runtime/call.hpp"
#include "runtime/program_origin.hpp"
#include "runtime/query_result.hpp"
#include "text/strings.hpp"

namespace anycl::detail {
namespace {

/// This is far above any real source or log. A larger size is a driver's garbage.
constexpr std::size_t largest_result = std::size_t{64} << 20;

using LoaderInfo = cl_int(CL_API_CALL*)(cl_uint, std::size_t, void*, std::size_t*);

runtime::Call<LoaderInfo> loader_info() {
    constexpr const char* name = "clGetICDLoaderInfoOCLICD";
    return {name,
            reinterpret_cast<LoaderInfo>(ANYCL_CALL(clGetExtensionFunctionAddress).attempt(name))};
}

struct InfoQuery {
    Subject subject;
    cl_uint id;
    Type type;

    [[noreturn]] void fail(const char* call, cl_int code, std::string_view why) const {
        const api::Query* query = api::find_query(subject, id);
        std::string message = text::concat(
            "cannot get ", query ? std::string(query->name) : api::hexadecimal(id), ": ", why);
        if (query && query->needs != "1.0" && code == CL_INVALID_VALUE) {
            message += text::concat("\n  the query comes with ", query->describe_needs());
        }
        throw Error(call, code, message);
    }

    template <typename Call>
    Value run_with(const Call& call, auto... target) const {
        const auto get = [&](std::size_t capacity, void* bytes, std::size_t* size) {
            const cl_int code = call.attempt(target..., id, capacity, bytes, size);
            if (code != CL_SUCCESS) fail(call.name, code, api::explain_error(code));
        };
        std::size_t size = 0;
        get(0, nullptr, &size);
        if (size <= largest_result) {
            std::string bytes(size, '\0');
            if (size > 0) get(bytes.size(), bytes.data(), &size);
            auto value =
                runtime::decode_query_result(type, std::string_view(bytes).substr(0, size));
            if (value) return std::move(*value);
        }
        fail(call.name, CL_INVALID_VALUE,
             text::concat("the driver's answer has the wrong size, ", text::counted(size, "byte")));
    }
};

}  // namespace

Value ask(Subject subject, cl_uint id, Type type, const Target& target) {
    if (auto original = runtime::recorded_query_result(subject, id, target))
        return std::move(*original);
    const InfoQuery info_query{subject, id, type};
#define ANYCL_ASK(function, Raw, ...)         \
    info_query.run_with(ANYCL_CALL(function), \
                        static_cast<Raw>(target.handle) __VA_OPT__(, ) __VA_ARGS__)
    switch (subject) {
        case Subject::loader: return info_query.run_with(loader_info());
        case Subject::platform: return ANYCL_ASK(clGetPlatformInfo, cl_platform_id);
        case Subject::device: return ANYCL_ASK(clGetDeviceInfo, cl_device_id);
        case Subject::context: return ANYCL_ASK(clGetContextInfo, cl_context);
        case Subject::queue: return ANYCL_ASK(clGetCommandQueueInfo, cl_command_queue);
        case Subject::memory: return ANYCL_ASK(clGetMemObjectInfo, cl_mem);
        case Subject::image: return ANYCL_ASK(clGetImageInfo, cl_mem);
        case Subject::pipe: return ANYCL_ASK(clGetPipeInfo, cl_mem);
        case Subject::sampler: return ANYCL_ASK(clGetSamplerInfo, cl_sampler);
        case Subject::program: return ANYCL_ASK(clGetProgramInfo, cl_program);
        case Subject::build: return ANYCL_ASK(clGetProgramBuildInfo, cl_program, target.device);
        case Subject::kernel: return ANYCL_ASK(clGetKernelInfo, cl_kernel);
        case Subject::argument: return ANYCL_ASK(clGetKernelArgInfo, cl_kernel, target.index);
        case Subject::work_group:
            return ANYCL_ASK(clGetKernelWorkGroupInfo, cl_kernel, target.device);
        case Subject::event: return ANYCL_ASK(clGetEventInfo, cl_event);
        case Subject::profiling: return ANYCL_ASK(clGetEventProfilingInfo, cl_event);
    }
    info_query.fail("info", CL_INVALID_VALUE, "no such kind of object");
}

}  // namespace anycl::detail
