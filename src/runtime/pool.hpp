// The pool behind Python's MemoryPool and SVMPool.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>

#include "runtime/allocation.hpp"
#include "runtime/block_pool.hpp"

namespace anycl::runtime {

/// Whether the error means a lack of memory, so that freeing some may help.
bool is_out_of_memory(cl_int code);

/// Puts a BlockPool with size bins and no limit in front of an allocator. Threads may share a
/// pool, which must be owned by a shared_ptr.
class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
public:
    using Source = std::function<Allocation(std::size_t size)>;

    /// The pool's allocations are bound to `queue`, which may be null. SizeBins explains
    /// `leading_bits`.
    MemoryPool(Source source, Queue queue, unsigned leading_bits);

    /// If the device is out of memory, this frees the held blocks and tries again.
    Allocation allocate(std::size_t size);
    void free_held();
    /// Frees the held blocks, and from now on each block that is released.
    void stop_holding();
    PoolUsage usage() const;

    std::size_t bin_of(std::size_t size) const { return bins_.bin_of(size); }
    /// Returns the largest size in the bin, which is the size of each of its blocks.
    std::size_t size_of(std::size_t bin) const;

private:
    friend class Allocation;

    /// Moves from `block` if the pool holds it, and otherwise leaves it for the caller to free.
    void release(Allocation& block) noexcept;
    std::optional<Allocation> reuse(std::size_t size);
    Allocation allocate_block(std::size_t size);

    Source source_;
    Queue queue_;
    SizeBins bins_;

    mutable std::mutex mutex_;
    BlockPool<Allocation> blocks_;
    bool is_holding_ = true;
};

}  // namespace anycl::runtime
