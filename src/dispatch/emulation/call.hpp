// What all emulations share: their C entry points, error handling, and queries of the driver.
//
// An emulation calls `route.calls`, in which no slot is null. Only an interceptor of a function
// calls `route.native`, and it is installed only where that slot is filled.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "dispatch/refusal.hpp"
#include "dispatch/route.hpp"

namespace anycl::dispatch::emulation {

/// An emulation throws this, and entry() turns it into the call's error code.
struct Failure {
    cl_int code;
};

inline void require(bool condition, cl_int code) {
    if (!condition) throw Failure{code};
}

inline void check(cl_int code) { require(code == CL_SUCCESS, code); }

/// Fails a valid request that this driver cannot serve, and logs the reason.
[[noreturn]] void refuse(const Route& route, std::string_view function, std::string_view reason,
                         cl_int code = CL_INVALID_OPERATION);

/// Stores CL_SUCCESS through `error`, unless that is null, and returns `object`.
template <typename Object>
Object succeed(Object object, cl_int* error) {
    if (error) *error = CL_SUCCESS;
    return object;
}

namespace detail {

template <typename Result, typename... Parameters>
auto body_of(Result(CL_API_CALL*)(Parameters...)) -> Result (*)(const Route&, Parameters...);

template <auto body, typename = decltype(body)>
struct Entry;

template <auto body, typename Result, typename Handle, typename... Rest>
struct Entry<body, Result (*)(const Route&, Handle, Rest...)> {
    static Result CL_API_CALL call(Handle handle, Rest... rest) {
        cl_int code = CL_OUT_OF_HOST_MEMORY;
        try {
            if (const Route* route = route_of(handle)) return body(*route, handle, rest...);
        } catch (const Failure& failure) {
            code = failure.code;
        } catch (const std::exception&) {
            code = CL_OUT_OF_HOST_MEMORY;
        }
        return fail<Result>(code, handle, rest...);
    }
};

}  // namespace detail

/// The type of the function that emulates the OpenCL function that `Pointer` points to.
template <typename Pointer>
using Body = std::remove_pointer_t<decltype(detail::body_of(Pointer{}))>;

/// An OpenCL function that finds the handle's route and calls `body` with it.
template <auto body>
inline constexpr auto entry = &detail::Entry<body>::call;

/// Returns whether the route's driver made `handle`.
bool belongs_to(const Route& route, const void* handle);

/// Returns the functions of the driver that made `handle`, which need not be the driver that is
/// being called.
const api::Table& calls_of(const void* handle, cl_int code_if_null);

/// Returns the fixed-size result of a clGet...Info function, or nothing if the query fails.
template <typename Value, typename Query, typename Handle>
std::optional<Value> find_info(Query query, Handle handle, cl_uint name) {
    Value value{};
    if (query(handle, name, sizeof value, &value, nullptr) != CL_SUCCESS) return std::nullopt;
    return value;
}

/// Like find_info(), but fails with the driver's error code.
template <typename Value, typename Query, typename Handle>
Value info(Query query, Handle handle, cl_uint name) {
    Value value{};
    check(query(handle, name, sizeof value, &value, nullptr));
    return value;
}

template <typename Element, typename Query, typename Handle>
std::vector<Element> info_list(Query query, Handle handle, cl_uint name) {
    std::size_t size = 0;
    check(query(handle, name, 0, nullptr, &size));
    std::vector<Element> list(size / sizeof(Element));
    check(query(handle, name, list.size() * sizeof(Element), list.data(), nullptr));
    return list;
}

/// Returns the driver's function `name`, or null if the driver lacks it or does not list the
/// extension.
void* find_extension_function(const Route& route, cl_device_id device, std::string_view extension,
                              const char* name);

struct Release {
    void operator()(cl_event event) const { route_of(event)->calls.clReleaseEvent(event); }
    void operator()(cl_mem memory) const { route_of(memory)->calls.clReleaseMemObject(memory); }
    void operator()(cl_kernel kernel) const { route_of(kernel)->calls.clReleaseKernel(kernel); }
};

/// Owns one reference to an OpenCL object.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Returns the process's one `State`. It is never destroyed, as late destructors still call OpenCL.
template <typename State>
State& never_destroyed() {
    static auto* const state = new State;
    return *state;
}

}  // namespace anycl::dispatch::emulation
