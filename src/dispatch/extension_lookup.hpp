// clGetExtensionFunctionAddress and its per-platform form, with the cl_loader_info extension.
#pragma once

#include "api/functions.hpp"

namespace anycl::dispatch {

void* CL_API_CALL find_extension_function(const char* name);
void* CL_API_CALL find_platform_extension_function(cl_platform_id platform, const char* name);

/// Makes lookups of the loader's own functions answer from `table`, so that layers see those calls.
void answer_lookups_from(const api::Table& table);

}  // namespace anycl::dispatch
