// OpenCL's status codes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <anycl/opencl.hpp>

namespace anycl::api {

struct ErrorCode {
    std::string_view name;
    cl_int code = CL_SUCCESS;
    std::string_view explanation;
};

std::span<const ErrorCode> error_codes();

/// Returns a name such as "CL_INVALID_VALUE", or "error -9999" for a vendor's own code.
std::string error_name(cl_int code);
/// Returns what the code means, as a clause that stands alone.
std::string_view explain_error(cl_int code);

}  // namespace anycl::api
