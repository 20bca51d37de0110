#include "runtime/pool.hpp"

#include <limits>
#include <utility>

#include "runtime/call.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

constexpr unsigned max_leading_bits = 24;

}  // namespace

bool is_out_of_memory(cl_int code) {
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

MemoryPool::MemoryPool(Source source, Queue queue, unsigned leading_bits)
    : source_(std::move(source)),
      queue_(std::move(queue)),
      bins_{leading_bits},
      blocks_({.bins = bins_}) {
    if (leading_bits <= max_leading_bits) return;
    throw Error("Pool", CL_INVALID_VALUE,
                text::concat("a pool's bins have at most ", max_leading_bits,
                             " leading bits, but got ", leading_bits));
}

std::size_t MemoryPool::size_of(std::size_t bin) const {
    if (bin >> bins_.leading_bits >= std::numeric_limits<std::size_t>::digits) {
        throw Error("Pool", CL_INVALID_VALUE, text::concat("the pool has no bin ", bin));
    }
    return bins_.size_of(bin);
}

Allocation MemoryPool::allocate(std::size_t size) {
    refuse_after_fork("Pool");
    if (size == 0) return source_(0);
    std::optional<Allocation> block = reuse(size);
    if (!block) {
        block = allocate_block(size);
        // A block that is smaller than its bin could not serve the bin's other sizes.
        if (block->size() != bins_.round_up(size)) return std::move(*block);
        const std::scoped_lock lock(mutex_);
        blocks_.attach(size);
    }
    block->state_.size = size;
    block->state_.pool = shared_from_this();
    block->bind(queue_);
    return std::move(*block);
}

std::optional<Allocation> MemoryPool::reuse(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    // Any block will do, because bind() orders its new queue after its last one.
    return blocks_.acquire(size, [](const Allocation&) { return true; });
}

Allocation MemoryPool::allocate_block(std::size_t size) {
    try {
        return source_(bins_.round_up(size));
    } catch (const Error& error) {
        // Rounding up must not take a size past the device's limit.
        if (error.code() == CL_INVALID_BUFFER_SIZE) return source_(size);
        if (!is_out_of_memory(error.code()) || usage().held_blocks == 0) throw;
    }
    free_held();
    // The driver frees memory only once the commands that use it are done.
    if (queue_) queue_.finish();
    return source_(bins_.round_up(size));
}

void MemoryPool::release(Allocation& block) noexcept {
    // In a forked child, the thread that holds the lock may be gone.
    if (dispatch::is_forked_after_startup()) return;
    const std::size_t size = block.size();
    const std::scoped_lock lock(mutex_);
    if (is_holding_) {
        blocks_.release(std::move(block), size);
    } else {
        blocks_.detach(size);
    }
}

void MemoryPool::free_held() {
    // The blocks outlive the lock, so that the driver is not called under it.
    std::vector<Allocation> freed;
    const std::scoped_lock lock(mutex_);
    freed = blocks_.drain();
}

void MemoryPool::stop_holding() {
    {
        const std::scoped_lock lock(mutex_);
        is_holding_ = false;
    }
    free_held();
}

PoolUsage MemoryPool::usage() const {
    const std::scoped_lock lock(mutex_);
    return blocks_.usage();
}

}  // namespace anycl::runtime
