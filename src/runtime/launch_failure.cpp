#include "runtime/launch_failure.hpp"

#include "api/errors.hpp"
#include "runtime/call.hpp"
#include "runtime/extent.hpp"
#include "text/quoting.hpp"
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

/// Returns the rule that the work-group size breaks, or an empty string if it breaks no known one.
std::string explain_work_group(const Kernel& kernel, const Device& device, const Range& range) {
    const Extent& local = range.local_size();
    const Extent required(kernel.work_group_info<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device));
    if (required[0] != 0 && required.padded(1) != local.padded(1)) {
        return text::concat("its source requires the work-group size ", describe(required),
                            ", but got ", local.dimensions() == 0 ? "none" : describe(local));
    }
    const std::string size = text::concat("the work-group size ", describe(local));
    const std::size_t limit = kernel.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device);
    if (volume(local) > limit) {
        return text::concat(size, " exceeds the limit of ", limit, " work-items on '",
                            text::printable(device.name()), '\'');
    }
    const auto limits = device.info<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    for (cl_uint i = 0; i < local.dimensions(); ++i) {
        if (i < limits.size() && local[i] > limits[i]) {
            return text::concat(size, " exceeds the limit of ", limits[i], " in dimension ", i);
        }
        if (local[i] == 0 || range.global_size()[i] % local[i] != 0) {
            return text::concat(size, " does not divide the global size ",
                                describe(range.global_size()));
        }
    }
    return {};
}

std::string explain_local_memory(const Kernel& kernel, const Device& device) {
    const auto used = kernel.work_group_info<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    const auto limit = device.info<CL_DEVICE_LOCAL_MEM_SIZE>();
    if (used <= limit) return {};
    return text::concat(used, " bytes of local memory exceed the limit of ", limit, " on '",
                        text::printable(device.name()), '\'');
}

std::string explain_launch(const Kernel& kernel, const Queue& queue, const Range& range,
                           cl_int code) {
    switch (code) {
        case CL_INVALID_WORK_DIMENSION: return explain_dimensions(range);
        case CL_INVALID_WORK_GROUP_SIZE:
        case CL_INVALID_WORK_ITEM_SIZE: return explain_work_group(kernel, queue.device(), range);
        case CL_OUT_OF_RESOURCES: {
            const std::string why = explain_local_memory(kernel, queue.device());
            return why.empty() ? explain_work_group(kernel, queue.device(), range) : why;
        }
        default: return {};
    }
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
