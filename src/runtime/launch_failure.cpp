#include "runtime/launch_failure.hpp"

#include "api/errors.hpp"
#include "api/work_groups.hpp"
#include "runtime/call.hpp"
#include "runtime/extent.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

using Kind = Argument::Kind;

std::string title(const Kernel& kernel) {
    return text::concat("kernel '", if_known([&] { return kernel.name(); }).value_or("?"), '\'');
}

/// Returns a text such as "'x', global float*".
std::string describe_parameter(const Kernel& kernel, cl_uint index) {
    const std::string type = kernel.argument_info<CL_KERNEL_ARG_TYPE_NAME>(index);
    const char* space = "";
    switch (type.ends_with('*') ? kernel.argument_info<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index)
                                : 0) {
        case CL_KERNEL_ARG_ADDRESS_GLOBAL: space = "global "; break;
        case CL_KERNEL_ARG_ADDRESS_CONSTANT: space = "constant "; break;
        case CL_KERNEL_ARG_ADDRESS_LOCAL: space = "local "; break;
        default: break;
    }
    return text::concat('\'', kernel.argument_info<CL_KERNEL_ARG_NAME>(index), "', ", space, type);
}

std::string describe_argument(const Argument& argument) {
    switch (argument.kind()) {
        case Kind::memory: return argument.data() ? "a buffer or an image" : "a null pointer";
        case Kind::sampler: return "a sampler";
        case Kind::local: return text::counted(argument.size(), "byte") + " of local memory";
        case Kind::svm: return "shared virtual memory";
        default: return text::concat("a value of ", text::counted(argument.size(), "byte"));
    }
}

std::string_view remedy(Kind given, Kind wanted, cl_int code) {
    if (code != CL_INVALID_ARG_VALUE || given == wanted) return api::explain_error(code);
    switch (wanted) {
        case Kind::memory: return "pass a buffer or an image";
        case Kind::local: return "pass local memory of some size";
        case Kind::sampler: return "pass a sampler";
        case Kind::value: return "pass a value of the parameter's type";
        default: return api::explain_error(code);
    }
}

std::string explain_dimensions(const Range& range) {
    const cl_uint dimensions = range.global_size().dimensions();
    if (dimensions == 0) return "the global size has no dimensions";
    const cl_uint local = range.local_size().dimensions();
    const bool is_local = local != 0 && local != dimensions;
    return text::concat("the global size has ", text::counted(dimensions, "dimension"),
                        ", but the ", is_local ? "work-group size" : "offset", " has ",
                        is_local ? local : range.global_offset().dimensions());
}

std::string explain_launch(const Kernel& kernel, const Queue& queue, const Range& range,
                           cl_int code) {
    if (code == CL_INVALID_WORK_DIMENSION) return explain_dimensions(range);
    const Device device = queue.device();
    const api::WorkGroupLimits limits{
        .device = device.name(),
        .required_size =
            Extent(kernel.work_group_info<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)).padded(1),
        .work_items = kernel.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device),
        .sizes = device.info<CL_DEVICE_MAX_WORK_ITEM_SIZES>(),
        .local_memory_used = kernel.work_group_info<CL_KERNEL_LOCAL_MEM_SIZE>(device),
        .local_memory = device.info<CL_DEVICE_LOCAL_MEM_SIZE>()};
    const auto global = range.global_size().padded(1);
    const auto local = range.local_size().padded(1);
    return api::broken_work_group_rule(code, {global.data(), range.global_size().dimensions()},
                                       {local.data(), range.local_size().dimensions()}, limits);
}

}  // namespace

std::string name_argument(const Kernel& kernel, cl_uint index) {
    const auto parameter = if_known([&] { return describe_parameter(kernel, index); });
    return text::concat(title(kernel), ", argument ", index + 1,
                        parameter ? text::concat(" (", *parameter, ')') : "");
}

Error wrong_argument_count(const Kernel& kernel, std::size_t given) {
    if (!kernel) return {"clSetKernelArg", CL_INVALID_KERNEL};
    return {"clSetKernelArg", CL_INVALID_KERNEL_ARGS,
            text::concat(title(kernel), " takes ",
                         text::counted(kernel.argument_count(), "argument"), ", but got ", given)};
}

Error wrong_argument(const Kernel& kernel, cl_uint index, const Argument& argument, Kind wanted,
                     const char* call, cl_int code) {
    return {call, code,
            text::concat(name_argument(kernel, index), ": got ", describe_argument(argument), "; ",
                         remedy(argument.kind(), wanted, code))};
}

Error launch_failure(const Kernel& kernel, const Queue& queue, const Range& range, cl_int code) {
    std::string why =
        if_known([&] { return explain_launch(kernel, queue, range, code); }).value_or("");
    if (why.empty()) why = api::explain_error(code);
    return {"clEnqueueNDRangeKernel", code, text::concat(title(kernel), ": ", why)};
}

}  // namespace anycl::runtime
