// Writes calls and their arguments for people.
#pragma once

#include <string>

#include "layers/call.hpp"

namespace anycl::layers {

/// Returns a text such as "clFlush(command_queue=0x55d0) = CL_SUCCESS", for a call that has
/// returned.
std::string describe(const Call& call);

/// Returns a text such as "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR".
std::string describe_flags(api::Group group, Word flags);

/// Returns a text such as "{640, 480}", or "NULL".
std::string describe_sizes(const std::size_t* sizes, std::size_t count);

}  // namespace anycl::layers
