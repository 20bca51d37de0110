#pragma once

#include <anycl/device.hpp>

namespace anycl::runtime {

/// Whether the driver keeps built programs between runs by itself.
bool has_own_cache(const Device& device);

}  // namespace anycl::runtime
