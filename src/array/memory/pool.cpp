#include "array/memory/pool.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>

#include "array/binding_hooks.hpp"
#include "array/device/state.hpp"
#include "runtime/call.hpp"
#include "runtime/event.hpp"
#include "runtime/pool.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::size_t max_held_blocks = 256;
/// The pool holds at most one part in this many of the memory that arrays may have.
constexpr std::int64_t held_share = 4;
/// It also holds at most this many times the peak of active bytes, or else a small fixed amount.
constexpr std::int64_t held_per_peak = 2;
constexpr std::int64_t always_allowed_bytes = 16 << 20;

/// Looking up the process's limits takes as long as touching a few hundred kilobytes.
constexpr std::int64_t bytes_between_checks = 4 << 20;
/// This much stays free under a limit, for the driver's compiler and for error handling.
constexpr std::int64_t reserved_bytes = 32 << 20;

/// A queue may be waiting for a user event that this very thread is going to set.
constexpr auto max_wait_behind_user_events = std::chrono::seconds(2);

std::int64_t min_global_memory(const Context& context) {
    cl_ulong bytes = std::numeric_limits<std::int64_t>::max();
    for (const Device& device : context.devices())
        bytes = std::min<cl_ulong>(bytes, device.info<CL_DEVICE_GLOBAL_MEM_SIZE>());
    return static_cast<std::int64_t>(bytes);
}

bool uses_host_memory(const Device& device) {
    const auto is_unified = [&] { return device.info<CL_DEVICE_HOST_UNIFIED_MEMORY>(); };
    return (device.info<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0 ||
           runtime::if_known(is_unified).value_or(false);
}

void finish_with_timeout(const Queue& queue) {
    const Event event = queue.marker();
    queue.flush();
    const auto deadline = std::chrono::steady_clock::now() + max_wait_behind_user_events;
    while (event.status() > CL_COMPLETE && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

Error out_of_memory_error(std::int64_t size, const DeviceTraits& traits,
                          const std::optional<os::MemoryLimit>& limit) {
    const std::string reason = limit
                                   ? text::concat("the process is near the limit of ", limit->total,
                                                  " bytes that ", limit->name, " sets")
                                   : text::concat("the device '", traits.name, "' is full");
    return {"Array", CL_MEM_OBJECT_ALLOCATION_FAILURE,
            text::concat("cannot allocate ", size, " bytes, as ", reason)};
}

}  // namespace

Pool::Pool(Context context)
    : context_(std::move(context)),
      device_bytes_(min_global_memory(context_)),
      is_in_process_(std::ranges::all_of(context_.devices(), uses_host_memory)),
      unchecked_bytes_(bytes_between_checks),
      blocks_({.max_held_blocks = max_held_blocks}) {}

std::optional<Block> Pool::reuse(const Timeline& timeline, std::int64_t size) {
    auto block = blocks_.acquire(size, [&](const Block& held) {
        return held.hazard_tracker->is_hazard_free_for(&timeline);
    });
    if (block) block->hazard_tracker->reset_for_new_owner();
    return block;
}

Block Pool::allocate(std::int64_t size) {
    // NVIDIA's driver grants any size, and understates CL_DEVICE_MAX_MEM_ALLOC_SIZE.
    if (size > device_bytes_) {
        throw Error("Array", CL_INVALID_BUFFER_SIZE,
                    text::concat("an array of ", size, " bytes exceeds the device's memory of ",
                                 device_bytes_));
    }
    // Most drivers notice a lack of memory only at a buffer's first use.
    const std::int64_t spare = device_bytes_ - device_bytes_ / held_share - active_bytes() - size;
    blocks_.trim(std::max<std::int64_t>(spare, 0));
    Block block = new_block(size);
    blocks_.attach(size);
    unchecked_bytes_ += size;
    uncounted_bytes_ += size;
    return block;
}

Block Pool::new_block(std::int64_t size) const {
    // Without this flag, PoCL allocates at the first use, and aborts if that fails.
    const cl_mem_flags eager = allowed_bytes_ ? CL_MEM_ALLOC_HOST_PTR : 0;
    return {Buffer(context_, static_cast<std::size_t>(size), CL_MEM_READ_WRITE | eager), nullptr,
            size, std::make_shared<HazardTracker>()};
}

void Pool::release(Block block) {
    const std::int64_t size = block.size;
    blocks_.release(std::move(block), size);
    blocks_.trim(max_held_bytes());
}

std::optional<os::MemoryLimit> Pool::exceeded_limit(std::int64_t size) {
    if (!is_in_process_ || size > device_bytes_ || unchecked_bytes_ + size < bytes_between_checks)
        return std::nullopt;
    auto limit = os::memory_limit();
    allowed_bytes_.reset();
    if (limit) {
        allowed_bytes_ = limit->free + active_bytes() + held_bytes();
        // A cgroup counts a page only once it is written.
        const std::int64_t unwritten = std::min(uncounted_bytes_, active_bytes() + held_bytes());
        const std::int64_t free = std::min(limit->free - unwritten, limit->total - active_bytes());
        if (size + reserved_bytes > free) return limit;
    }
    unchecked_bytes_ = 0;
    return std::nullopt;
}

std::int64_t Pool::max_held_bytes() const {
    const std::int64_t memory = std::min(device_bytes_, allowed_bytes_.value_or(device_bytes_));
    return std::clamp<std::int64_t>(memory / held_share, 0,
                                    std::max(held_per_peak * peak_bytes(), always_allowed_bytes));
}

void reclaim_memory(const Stream& stream) {
    ContextState& context_state = *stream.device_state().context_state;
    auto lock = context_state.lock();
    context_state.pool.free_held();
    lock.unlock();
    const Queue& queue = stream.queue();
    const runtime::KeepDeferred keep_deferred;
    binding_hooks.run_slow([&] {
        if (runtime::has_user_events) {
            finish_with_timeout(queue);
        } else {
            queue.finish();
        }
    });
    lock.lock();
    // A driver may keep a command's buffers for as long as its event lives.
    context_state.failure_tracker.update();
    context_state.pool.note_idle_device();
}

Block allocate(const Stream& stream, std::int64_t size) {
    ContextState& context_state = *stream.device_state().context_state;
    for (bool has_reclaimed = false;; has_reclaimed = true) {
        auto lock = context_state.lock();
        if (auto block = context_state.pool.reuse(*stream.timeline(), size))
            return std::move(*block);
        const auto limit = context_state.pool.exceeded_limit(size);
        try {
            if (!limit) return context_state.pool.allocate(size);
        } catch (const Error& error) {
            if (error.code() == CL_INVALID_BUFFER_SIZE)
                throw Error("Array", error.code(), error.explanation());
            if (!runtime::is_out_of_memory(error.code())) throw;
        }
        if (has_reclaimed) throw out_of_memory_error(size, stream.traits(), limit);
        lock.unlock();
        reclaim_memory(stream);
    }
}

}  // namespace anycl::engine
