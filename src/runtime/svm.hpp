#pragma once

#include <cstddef>

#include <anycl/context.hpp>

namespace anycl::runtime {

/// Allocates shared virtual memory. A failure throws, and says whether the devices lack the feature
/// or the memory.
void* allocate_svm(const Context& context, std::size_t size, cl_mem_flags flags, cl_uint alignment);

}  // namespace anycl::runtime
