// Allocates the memory of new arrays from a pool of freed buffers, within the process's limits.
#pragma once

#include <cstdint>
#include <optional>

#include "array/memory/storage.hpp"
#include "os/memory_limit.hpp"
#include "runtime/block_pool.hpp"

namespace anycl::engine {

/// Gives a BlockPool the arrays' policy. Sizes are exact, because users see the size of an array's
/// buffer. A block is reused only if it has no hazard, and the held bytes are limited. The
/// context's mutex guards this class.
class Pool {
public:
    explicit Pool(Context context);

    /// Returns a held block that `timeline` may overwrite at once, if there is one.
    std::optional<Block> reuse(const Timeline& timeline, std::int64_t size);
    /// Creates a block, after freeing held ones if the device is nearly full.
    Block allocate(std::int64_t size);
    /// Creates a block that the pool does not count.
    Block new_block(std::int64_t size) const;
    void release(Block block);
    /// Stops counting a block that will not be released to the pool.
    void detach(std::int64_t size) { blocks_.detach(size); }
    void free_held() { blocks_.trim(0); }

    /// Returns the process's memory limit if a new block might exceed it.
    std::optional<os::MemoryLimit> exceeded_limit(std::int64_t size);
    /// Records that all commands on the blocks have run, so the system has counted their pages.
    void note_idle_device() { uncounted_bytes_ = 0; }

    std::int64_t held_bytes() const {
        return static_cast<std::int64_t>(blocks_.usage().held_bytes);
    }
    /// Returns the most bytes that arrays have used at once.
    std::int64_t peak_bytes() const {
        return static_cast<std::int64_t>(blocks_.usage().peak_active_bytes);
    }
    /// Lowers the peak to the bytes in use now, and with it the limit on the held bytes.
    void reset_peak() { blocks_.reset_peak(); }

private:
    std::int64_t active_bytes() const {
        return static_cast<std::int64_t>(blocks_.usage().active_bytes);
    }
    std::int64_t max_held_bytes() const;

    Context context_;
    /// This is the global memory of the context's smallest device.
    std::int64_t device_bytes_;
    /// Whether buffers are memory of this process, as a CPU's are.
    bool is_in_process_;
    /// The process's limit left this much for arrays when it was last looked up.
    std::optional<std::int64_t> allowed_bytes_;
    /// This much was allocated since the limit was last looked up.
    std::int64_t unchecked_bytes_ = 0;
    /// This much was allocated since the device was last idle.
    std::int64_t uncounted_bytes_ = 0;
    runtime::BlockPool<Block> blocks_;
};

/// Returns a block from the stream's pool. If there is no memory for it, even after
/// reclaim_memory(), it throws CL_MEM_OBJECT_ALLOCATION_FAILURE.
Block allocate(const Stream& stream, std::int64_t size);

/// Frees the held blocks, and waits until the driver can free the buffers of destroyed arrays.
void reclaim_memory(const Stream& stream);

}  // namespace anycl::engine
