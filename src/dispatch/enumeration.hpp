// Lists the platforms and devices of a loaded driver. An invalid answer throws a Fault.
#pragma once

#include <string>
#include <vector>

#include "dispatch/driver.hpp"

namespace anycl::dispatch {

[[noreturn]] void reject_as_nonsense(std::string why);

/// Throws unless the handle is one that an ICD may return. `what` is "platform" or "device".
void check_icd_handle(const void* handle, std::string_view what);

std::vector<cl_platform_id> list_platforms(Driver& driver, decltype(&::clGetPlatformIDs) get_ids);

/// Adds the platform and its devices to `driver`, and its name, version and extensions to `route`.
/// It uses only the functions of OpenCL 1.0, since the version is not known before.
void describe_platform(Driver& driver, cl_platform_id id, Route& route);

}  // namespace anycl::dispatch
