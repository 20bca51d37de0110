#include "array/memory/staging.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <tuple>

#include "runtime/call.hpp"

namespace anycl::engine {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{4} << 20;

Mapping pin(const Queue& queue, std::size_t bytes) {
    // A separate queue neither waits for the user's queue nor keeps it alive.
    const Context context = queue.context();
    const Buffer pinned(context, bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    return Queue(context, queue.device()).map(pinned);
}

}  // namespace

bool Staging::BounceBuffer::is_free() const {
    return !pending ||
           runtime::if_known([&] { return pending.status(); }).value_or(CL_QUEUED) <= CL_COMPLETE;
}

Staging::~Staging() {
    // The device may still write the buffer of an interrupted read, so that must stay mapped.
    for (BounceBuffer& buffer : bounce_buffers_) {
        // NOLINTNEXTLINE(*-owning-memory, *NewDeleteLeaks)
        if (!buffer.is_free()) std::ignore = new (std::nothrow) Mapping(std::move(buffer.memory));
    }
}

Mapping Staging::take_bounce_buffer(const Queue& queue) {
    {
        const std::scoped_lock lock(bounce_mutex_);
        const auto found = std::ranges::find_if(bounce_buffers_, &BounceBuffer::is_free);
        if (found != bounce_buffers_.end()) {
            Mapping memory = std::move(found->memory);
            bounce_buffers_.erase(found);
            return memory;
        }
    }
    try {
        return pin(queue, bounce_bytes);
    } catch (const Error&) {
        return {};
    }
}

void Staging::return_bounce_buffer(Mapping buffer, Event pending) {
    const std::scoped_lock lock(bounce_mutex_);
    bounce_buffers_.push_back({std::move(buffer), std::move(pending)});
}

bool Staging::run(const Queue& queue, std::size_t start, std::size_t end, std::size_t max_threads,
                  const CopyChunk& copy_chunk) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return false;
    static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 2U);
    const std::size_t threads =
        std::min({cores, max_threads, (end - start + chunk_bytes - 1) / chunk_bytes});
    try {
        while (buffers_.size() < threads) buffers_.push_back(pin(queue, chunk_bytes));
    } catch (const Error&) {
        return false;
    }

    std::atomic<std::size_t> next = start;
    const auto work = [&](const Mapping& buffer) {
        for (std::size_t offset = 0; (offset = next.fetch_add(chunk_bytes)) < end;)
            copy_chunk(offset, {buffer.raw(), std::min(chunk_bytes, end - offset)});
    };
    // Each future's destructor joins its thread, even if another throws.
    std::vector<std::future<void>> workers;
    for (std::size_t buffer = 1; buffer < threads; ++buffer)
        workers.push_back(std::async(std::launch::async | std::launch::deferred, work,
                                     std::cref(buffers_[buffer])));
    work(buffers_[0]);
    for (std::future<void>& worker : workers) worker.get();
    return true;
}

}  // namespace anycl::engine
