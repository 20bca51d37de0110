// The calls that the loader cannot simply forward, because it decides which platforms and devices
// exist, and what a null platform means.
#pragma once

#include "dispatch/route.hpp"

namespace anycl::dispatch {

using ContextCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

cl_int CL_API_CALL get_platform_ids(cl_uint capacity, cl_platform_id* platforms, cl_uint* count);
cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query,
                                     size_t capacity, void* value, size_t* size);
cl_int CL_API_CALL get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                  cl_device_id* devices, cl_uint* count);
cl_context CL_API_CALL create_context(const cl_context_properties* properties, cl_uint count,
                                      const cl_device_id* devices, ContextCallback notify,
                                      void* user_data, cl_int* error);
cl_context CL_API_CALL create_context_from_type(const cl_context_properties* properties,
                                                cl_device_type type, ContextCallback notify,
                                                void* user_data, cl_int* error);
cl_int CL_API_CALL get_gl_context_info(const cl_context_properties* properties,
                                       cl_gl_context_info query, size_t capacity, void* value,
                                       size_t* size);
cl_int CL_API_CALL unload_compiler();
cl_int CL_API_CALL unload_platform_compiler(cl_platform_id platform);
cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event* events);

/// Returns the route of `platform`, or null if it is invalid. A null `platform` is first replaced
/// with the default one.
const Route* platform_route(cl_platform_id& platform);

}  // namespace anycl::dispatch
