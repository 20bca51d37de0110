#include "array/memory/staging.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace anycl::engine {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{4} << 20;

}  // namespace

bool Staging::run(const Queue& queue, std::size_t start, std::size_t end, std::size_t most_threads,
                  const Mover& move) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return false;
    static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 2U);
    const std::size_t lanes =
        std::min({cores, most_threads, (end - start + chunk_bytes - 1) / chunk_bytes});
    try {
        while (lanes_.size() < lanes) {
            // A queue of its own neither waits for the user's nor keeps it alive.
            const Context context = queue.context();
            const Buffer pinned(context, chunk_bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
            lanes_.push_back(Queue(context, queue.device()).map(pinned));
        }
    } catch (const Error&) {
        return false;
    }

    std::atomic<std::size_t> next = start;
    const auto work = [&](const Mapping& lane) {
        for (std::size_t offset = 0; (offset = next.fetch_add(chunk_bytes)) < end;)
            move(offset, {lane.raw(), std::min(chunk_bytes, end - offset)});
    };
    // Each future waits for its thread, also if another throws.
    std::vector<std::future<void>> helpers;
    for (std::size_t lane = 1; lane < lanes; ++lane)
        helpers.push_back(
            std::async(std::launch::async | std::launch::deferred, work, std::cref(lanes_[lane])));
    work(lanes_[0]);
    for (std::future<void>& helper : helpers) helper.get();
    return true;
}

}  // namespace anycl::engine
