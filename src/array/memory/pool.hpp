// Where new arrays get their memory: from a pool of freed buffers, and within the process's limits.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "array/memory/storage.hpp"
#include "os/memory_limit.hpp"

namespace anycl::engine {

/// Freed buffers, by their exact size: users see the size of an array's buffer.
/// The context's mutex guards it.
class Pool {
public:
    explicit Pool(Context context);

    /// A block that `timeline` may overwrite at once, if it holds one.
    std::optional<Block> reuse(const Timeline& timeline, std::int64_t size);
    /// A new block, for which it frees as much as it should.
    Block lend(std::int64_t size);
    /// A block that it does not count.
    Block new_block(std::int64_t size) const;
    void give_back(Block block);
    /// For a block that will not come back.
    void write_off(std::int64_t size) { lent_bytes_ -= size; }
    void free_held() { shrink_to(0); }

    /// The limit of the process that a new block might exceed, if there is one.
    std::optional<os::MemoryLimit> limit_in_the_way(std::int64_t size);
    /// Tells it that the commands on its blocks have run, so the system has counted their pages.
    void note_idle_device() { uncounted_bytes_ = 0; }

    std::int64_t held_bytes() const { return held_bytes_; }

private:
    std::int64_t most_held_bytes() const;
    void shrink_to(std::int64_t bytes);

    Context context_;
    /// What the context's smallest device has.
    std::int64_t device_bytes_;
    /// Whether buffers are memory of this process, as a CPU's are.
    bool is_in_process_;
    /// What the process's limit left for arrays, when that was last looked up.
    std::optional<std::int64_t> allowed_bytes_;
    /// Allocated since then.
    std::int64_t unchecked_bytes_ = 0;
    /// Allocated since the device was last idle.
    std::int64_t uncounted_bytes_ = 0;

    /// The oldest first.
    std::vector<Block> held_;
    std::int64_t held_bytes_ = 0;
    std::int64_t lent_bytes_ = 0;
    std::int64_t peak_lent_bytes_ = 0;
};

/// A block from the stream's pool. Where there is no memory for it, even after reclaim_memory(), it
/// throws CL_MEM_OBJECT_ALLOCATION_FAILURE.
Block allocate(const Stream& stream, std::int64_t size);

/// Frees the pool's memory, and waits until the driver can free that of arrays that are gone.
void reclaim_memory(const Stream& stream);

}  // namespace anycl::engine
