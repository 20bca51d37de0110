// For each function, the entry point that sends a call to the driver that owns its handle.
#pragma once

#include "dispatch/extension_lookup.hpp"
#include "dispatch/platform_calls.hpp"
#include "dispatch/refusal.hpp"
#include "dispatch/route.hpp"

namespace anycl::dispatch {

/// These return the error code for a null handle of each type.
constexpr cl_int invalid(cl_platform_id) { return CL_INVALID_PLATFORM; }
constexpr cl_int invalid(cl_device_id) { return CL_INVALID_DEVICE; }
constexpr cl_int invalid(cl_context) { return CL_INVALID_CONTEXT; }
constexpr cl_int invalid(cl_command_queue) { return CL_INVALID_COMMAND_QUEUE; }
constexpr cl_int invalid(cl_mem) { return CL_INVALID_MEM_OBJECT; }
constexpr cl_int invalid(cl_sampler) { return CL_INVALID_SAMPLER; }
constexpr cl_int invalid(cl_program) { return CL_INVALID_PROGRAM; }
constexpr cl_int invalid(cl_kernel) { return CL_INVALID_KERNEL; }
constexpr cl_int invalid(cl_event) { return CL_INVALID_EVENT; }

/// Forwards a call to the route of its first argument.
template <auto Slot>
struct Forward;

template <typename Result, typename Handle, typename... Rest,
          Result (CL_API_CALL* api::Table::*Slot)(Handle, Rest...)>
struct Forward<Slot> {
    [[gnu::noinline]] static Result CL_API_CALL call(Handle handle, Rest... rest) {
        const Route* route = route_of(handle);
        if (!route) return fail<Result>(invalid(handle), handle, rest...);
        return (route->calls.*Slot)(handle, rest...);
    }

    /// Both returns are tail calls, so this function needs no stack frame.
    static Result CL_API_CALL call_icd(Handle handle, Rest... rest) {
        const Route* route = handle ? cached_route(handle) : nullptr;
        if (route) [[likely]]
            return (route->calls.*Slot)(handle, rest...);
        return call(handle, rest...);
    }
};

template <auto Slot>
inline constexpr auto entry = &Forward<Slot>::call;

/// This entry is quicker, but reads through the handle, which must be an ICD's.
template <auto Slot>
inline constexpr auto icd_entry = &Forward<Slot>::call_icd;

// These functions have their own entry points, since their first argument is not a handle, or may
// be a null platform.
#define ANYCL_ENTRY(name, function)                             \
    template <>                                                 \
    inline constexpr auto entry<&api::Table::name> = &function; \
    template <>                                                 \
    inline constexpr auto icd_entry<&api::Table::name> = &function
ANYCL_ENTRY(clGetPlatformIDs, get_platform_ids);
ANYCL_ENTRY(clGetPlatformInfo, get_platform_info);
ANYCL_ENTRY(clGetDeviceIDs, get_device_ids);
ANYCL_ENTRY(clCreateContext, create_context);
ANYCL_ENTRY(clCreateContextFromType, create_context_from_type);
ANYCL_ENTRY(clGetGLContextInfoKHR, get_gl_context_info);
ANYCL_ENTRY(clUnloadCompiler, unload_compiler);
ANYCL_ENTRY(clUnloadPlatformCompiler, unload_platform_compiler);
ANYCL_ENTRY(clWaitForEvents, wait_for_events);
ANYCL_ENTRY(clGetExtensionFunctionAddress, find_extension_function);
ANYCL_ENTRY(clGetExtensionFunctionAddressForPlatform, find_platform_extension_function);
#undef ANYCL_ENTRY

}  // namespace anycl::dispatch
