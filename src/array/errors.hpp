#pragma once

#include <anycl/array/error.hpp>

#include "text/strings.hpp"

namespace anycl::engine {

using ErrorKind = ArrayError::Kind;

template <typename... Parts>
[[noreturn, gnu::cold]] void refuse(ErrorKind fault, const Parts&... parts) {
    throw ArrayError(fault, text::concat(parts...));
}

}  // namespace anycl::engine
