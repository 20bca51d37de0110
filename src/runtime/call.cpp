#include "runtime/call.hpp"

namespace anycl::runtime {

void throw_forked(const char* call) {
    throw Error(call, CL_INVALID_OPERATION,
                "OpenCL cannot be used after fork() once the parent has used it\n"
                "  the driver's threads do not exist in the child, so the call would hang\n"
                "  fork before the first OpenCL call, or start the child with exec or spawn");
}

void throw_error(const char* call, cl_int code) { throw Error(call, code); }

}  // namespace anycl::runtime
