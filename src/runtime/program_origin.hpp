// Keeps what a driver cannot know of a program that came from the cache. It is looked up by handle,
// so that every wrapper of the program finds it, also one that a kernel gives.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <anycl/program.hpp>

#include "runtime/kernel_metadata.hpp"

namespace anycl::runtime {

struct ProgramOrigin {
    std::string source;
    std::string options;
    KernelMetadata kernels;
    std::map<const void*, std::string> log_of_device;
};

/// Records the origin and retains the program, or the driver could reuse its address.
void remember_origin(const Program& program, ProgramOrigin origin);

/// Releases the programs that nobody else holds. OpenCL has no portable callback for that.
void forget_unused_origins();

/// Returns the build options, or nothing if the program did not come from the cache.
std::optional<std::string> original_options(cl_program program);

/// Returns the recorded result of a query for a cached program's source or log, or for its kernels'
/// attributes or parameters. Returns nothing for any other query.
std::optional<detail::Value> recorded_query_result(detail::Subject subject, cl_uint query,
                                                   const detail::Target& target);

}  // namespace anycl::runtime
