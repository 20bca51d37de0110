// Large transfers through pinned memory.
//
// A device across a bus reads pinned memory several times faster than the host's ordinary memory,
// and one core cannot fill that fast enough. So several threads each move chunks through a pinned
// buffer of their own: while one copies on the host, another's chunk crosses the bus.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

#include <anycl/queue.hpp>

namespace anycl::engine {

class Staging {
public:
    /// Moves `pinned.size()` bytes at `offset`, and returns when the pinned memory is free again.
    using CopyChunk = std::function<void(std::size_t offset, HostMemory pinned)>;

    /// Below this, the threads cost more than they gain.
    static constexpr std::size_t min_bytes = std::size_t{8} << 20;

    /// Covers the bytes from `start` to `end`. Returns false, with nothing done, if another
    /// transfer has the buffers or none can be pinned.
    bool run(const Queue& queue, std::size_t start, std::size_t end, std::size_t max_threads,
             const CopyChunk& copy_chunk);

private:
    std::mutex mutex_;
    /// Pinned at first use, as that takes milliseconds.
    std::vector<Mapping> buffers_;
};

}  // namespace anycl::engine
