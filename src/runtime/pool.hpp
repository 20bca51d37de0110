#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/allocation.hpp"

namespace anycl::runtime {

/// Whether freeing memory may help against it.
bool is_out_of_memory(cl_int code);

/// Keeps freed memory for later allocations of about the same size. Threads may share a pool, which
/// must be owned by a shared_ptr.
class Pool : public std::enable_shared_from_this<Pool> {
public:
    using Source = std::function<Allocation(std::size_t size)>;

    struct Usage {
        std::size_t active_blocks = 0;
        std::size_t held_blocks = 0;
        /// As they were asked for.
        std::size_t active_bytes = 0;
        /// Of active and held blocks, as they were allocated.
        std::size_t managed_bytes = 0;
    };

    /// Sizes share a bin if they agree in their highest set bit and the `leading_bits` after it.
    /// What it lends is bound to `queue`, which may be null.
    Pool(Source source, Queue queue, unsigned leading_bits);

    /// When the device is out of memory, it frees what it holds and tries again.
    Allocation allocate(std::size_t size);
    void free_held();
    /// Frees what it holds, and from now on whatever comes back.
    void stop_holding();
    Usage usage() const;

    std::size_t bin_of(std::size_t size) const;
    /// The largest size in the bin, which is what each of its blocks has.
    std::size_t size_of(std::size_t bin) const;

private:
    friend class Allocation;

    /// Leaves `block` to its owner unless the pool holds it.
    void take_back(Allocation& block) noexcept;
    Allocation reuse(std::size_t bin);
    Allocation make(std::size_t bin, std::size_t size);

    Source source_;
    Queue queue_;
    unsigned leading_bits_;

    mutable std::mutex mutex_;
    std::unordered_map<std::size_t, std::vector<Allocation>> held_;
    Usage usage_;
    bool is_holding_ = true;
};

}  // namespace anycl::runtime
