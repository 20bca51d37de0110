#pragma once

#include <cstdint>

#include "os/self.hpp"

namespace anycl::dispatch {

/// Returns whether a handle is a small number and no address, as a direct driver's may be. Such a
/// handle can equal that of an object of another type, or the value of an integer argument.
inline bool is_plain_number(const void* handle) {
    const std::uint64_t value = reinterpret_cast<std::uintptr_t>(handle);
    return value <= UINT32_MAX && os::readable_size(handle, 1) == 0;
}

}  // namespace anycl::dispatch
