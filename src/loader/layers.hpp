// OpenCL layers, which are libraries that see each call on its way to the driver.
#pragma once

#include <atomic>

#include "api/functions.hpp"

namespace anycl::loader {

namespace detail {
[[gnu::visibility("hidden")]] extern std::atomic<bool> without_layers;
}

/// Returns true once it is known that there is no layer.
inline bool is_without_layers() { return detail::without_layers.load(std::memory_order_relaxed); }

/// Returns the dispatch table that a call enters first. The first use loads the layers.
const api::Table& outermost_table();

}  // namespace anycl::loader
