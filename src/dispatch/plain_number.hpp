#pragma once

#include <cstdint>
#include <utility>

#include "os/self.hpp"

namespace anycl::dispatch {

/// Returns whether a handle is a small number and no address, as a direct driver's may be. Such a
/// handle can equal that of an object of another type, or the value of an integer argument.
inline bool is_plain_number(const void* handle) {
    // Most addresses are too large, which spares them the system call.
    return std::in_range<std::uint32_t>(reinterpret_cast<std::uintptr_t>(handle)) &&
           os::readable_size(handle, 1) == 0;
}

}  // namespace anycl::dispatch
