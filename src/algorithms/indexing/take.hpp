#pragma once

#include <cstdint>

#include <anycl/array/indexing.hpp>

namespace anycl::engine {

/// Returns `positions` as `mode` maps them onto an axis of `length`, with booleans as 0 and 1.
/// With IndexMode::raise, the caller still has to check the bounds.
Array apply_index_mode(const Array& positions, std::int64_t length, IndexMode mode);

}  // namespace anycl::engine
