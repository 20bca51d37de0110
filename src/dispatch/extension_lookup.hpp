// clGetExtensionFunctionAddress and its per-platform form, with the cl_loader_info extension.
#pragma once

#include "api/functions.hpp"

namespace anycl::dispatch {

void* CL_API_CALL find_extension_function(const char* name);
void* CL_API_CALL find_platform_extension_function(cl_platform_id platform, const char* name);

}  // namespace anycl::dispatch
