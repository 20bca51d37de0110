#pragma once

#include <anycl/device.hpp>

namespace anycl::runtime {

/// Returns whether the driver caches built programs between runs by itself.
bool has_own_cache(const Device& device);

}  // namespace anycl::runtime
