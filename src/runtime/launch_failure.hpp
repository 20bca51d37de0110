// Makes the errors of a launch. They query the driver for names and limits, so only a failure pays
// for that.
#pragma once

#include <anycl/kernel.hpp>

namespace anycl::runtime {

/// Returns a text such as "kernel 'axpy', argument 2 ('x', global float*)".
std::string name_argument(const Kernel& kernel, cl_uint index);

Error wrong_argument_count(const Kernel& kernel, std::size_t given);

/// `wanted` is the kind that the parameter takes.
Error wrong_argument(const Kernel& kernel, cl_uint index, const Argument& argument,
                     Argument::Kind wanted, const char* call, cl_int code);

Error launch_failure(const Kernel& kernel, const Queue& queue, const Range& range, cl_int code);

}  // namespace anycl::runtime
