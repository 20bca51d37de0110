// Stages large transfers through pinned memory.
//
// A discrete GPU reads pinned memory several times faster than pageable memory, and one core cannot
// fill pinned memory that fast. So several threads each move chunks through their own pinned
// buffer: while one thread copies on the host, another's chunk crosses the bus.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

#include <anycl/queue.hpp>

namespace anycl::engine {

class Staging {
public:
    /// Transfers `pinned.size()` bytes at `offset`, and returns when the pinned memory is free
    /// again.
    using CopyChunk = std::function<void(std::size_t offset, HostMemory pinned)>;

    /// Below this size, the threads cost more than they gain.
    static constexpr std::size_t min_bytes = std::size_t{8} << 20;

    /// A read up to this size goes through a bounce buffer of its own.
    static constexpr std::size_t bounce_bytes = std::size_t{64} << 10;

    Staging() = default;
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging();

    /// Returns a pinned bounce buffer, which is empty if none is free and none can be pinned.
    Mapping take_bounce_buffer(const Queue& queue);
    /// Keeps a bounce buffer for a later read. If the wait for this read was interrupted, `pending`
    /// is its event.
    void return_bounce_buffer(Mapping buffer, Event pending = {});

    /// Transfers the bytes from `start` to `end`. Returns false, with nothing done, if another
    /// transfer is using the buffers or none can be pinned.
    bool run(const Queue& queue, std::size_t start, std::size_t end, std::size_t max_threads,
             const CopyChunk& copy_chunk);

private:
    struct BounceBuffer {
        bool is_free() const;

        Mapping memory;
        Event pending;
    };

    std::mutex mutex_;
    /// The buffers are pinned at first use, because pinning takes milliseconds.
    std::vector<Mapping> buffers_;
    std::mutex bounce_mutex_;
    std::vector<BounceBuffer> bounce_buffers_;
};

}  // namespace anycl::engine
