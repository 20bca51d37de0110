// What a driver cannot know of a program that came from the cache. It stands beside the handle, so
// that every wrapper of the program finds it, also one that a kernel gives.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <anycl/program.hpp>

#include "runtime/kernel_facts.hpp"

namespace anycl::runtime {

struct ProgramOrigin {
    std::string source;
    std::string options;
    KernelFacts kernels;
    std::map<const void*, std::string> log_of_device;
};

/// Keeps a reference, or the driver could give the address to another program.
void remember_origin(const Program& program, ProgramOrigin origin);

/// Lets go of the programs that nobody else holds. OpenCL has no portable way to be told.
void forget_unused_origins();

/// Nothing for a program that did not come from the cache.
std::optional<std::string> original_options(cl_program program);

/// The answer to a query for such a program's source or log, or for its kernels' attributes or
/// parameters. Nothing for any other query.
std::optional<detail::Value> original_answer(detail::Subject subject, cl_uint query,
                                             const detail::Target& target);

}  // namespace anycl::runtime
