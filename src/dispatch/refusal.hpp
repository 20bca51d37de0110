// Fails a call in the way that its signature asks for.
#pragma once

#include <tuple>
#include <type_traits>

#include "api/functions.hpp"

namespace anycl::dispatch {

/// Returns `code`, or null with `code` stored through the last argument.
template <typename Result, typename... Arguments>
Result fail([[maybe_unused]] cl_int code, [[maybe_unused]] Arguments... arguments) {
    if constexpr (std::is_same_v<Result, cl_int>) {
        return code;
    } else if constexpr (!std::is_void_v<Result>) {
        [[maybe_unused]] const auto last =
            std::get<sizeof...(Arguments) - 1>(std::tie(arguments...));
        if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
            if (last) *last = code;
        }
        return nullptr;
    }
}

/// A table of functions that log why the call is refused and fail with CL_INVALID_OPERATION.
extern const api::Table refusals;

}  // namespace anycl::dispatch
