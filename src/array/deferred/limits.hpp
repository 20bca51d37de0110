// Bounds the memory that pending ops keep alive. Backlog bounds their number.
#pragma once

#include <cstdint>
#include <memory>

#include "array/device/state.hpp"

namespace anycl::engine {

/// Enqueues the pending ops if they keep more than so many bytes that the program has let go of.
/// Returns whether it did.
bool release_kept_memory(ContextState& context_state, std::int64_t allowed_bytes = 0);

/// Returns new storage from the pool. It first releases kept memory if there is much of it, or if
/// there is no memory otherwise.
std::shared_ptr<Storage> allocate_storage(const Stream& stream, std::int64_t size);

}  // namespace anycl::engine
