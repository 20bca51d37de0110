#pragma once

#include "api/functions.hpp"

namespace anycl::mock {

template <typename Lambda, typename Result, typename... Arguments>
Result CL_API_CALL call_lambda(Arguments... arguments) {
    return Lambda()(arguments...);
}

/// Puts a lambda without captures into a dispatch table. On 32-bit Windows, it would not convert to
/// a pointer with OpenCL's calling convention.
template <typename Lambda, typename Result, typename... Arguments>
void set_slot(Result(CL_API_CALL*& slot)(Arguments...), Lambda) {
    slot = call_lambda<Lambda, Result, Arguments...>;
}

}  // namespace anycl::mock
