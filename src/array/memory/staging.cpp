#include "array/memory/staging.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace anycl::engine {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{4} << 20;

}  // namespace

bool Staging::run(const Queue& queue, std::size_t start, std::size_t end, std::size_t max_threads,
                  const CopyChunk& copy_chunk) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return false;
    static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 2U);
    const std::size_t threads =
        std::min({cores, max_threads, (end - start + chunk_bytes - 1) / chunk_bytes});
    try {
        while (buffers_.size() < threads) {
            // A separate queue neither waits for the user's queue nor keeps it alive.
            const Context context = queue.context();
            const Buffer pinned(context, chunk_bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
            buffers_.push_back(Queue(context, queue.device()).map(pinned));
        }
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
