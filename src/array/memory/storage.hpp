// The memory behind arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <anycl/kernel.hpp>

#include "array/deferred/pending_work.hpp"
#include "array/memory/hazard_tracker.hpp"

namespace anycl::engine {

class ContextState;
class Stream;

struct Block {
    /// This is null for shared virtual memory, and for a size of zero.
    Buffer buffer;
    void* svm = nullptr;
    std::int64_t size = 0;
    std::shared_ptr<HazardTracker> hazard_tracker = {};
};

/// A region is the byte range of a buffer that an array wraps: the whole buffer, or a sub-buffer.
struct Region {
    std::int64_t first = 0;
    std::int64_t end = 0;
    std::shared_ptr<HazardTracker> hazard_tracker;
};
using Regions = std::vector<Region>;

/// A storage is the allocation that all views of an array share.
class Storage final : public detail::OrderedMemory {
public:
    /// Wraps external memory, which `owner` keeps alive.
    Storage(std::shared_ptr<ContextState> context_state, Block block, std::shared_ptr<void> owner);
    /// Takes memory from the context's pool, and returns it on destruction.
    Storage(const Stream& stream, std::int64_t size);
    /// Makes storage that takes memory from the pool only if it ever needs some.
    Storage(std::shared_ptr<ContextState> context_state, std::int64_t size);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    ContextState& context_state() const { return *context_state_; }
    std::int64_t size() const { return size_; }
    void* svm() const { return block_.svm; }
    /// Returns the low bits of the memory's address. Only memory that the driver allocated is sure
    /// to be aligned.
    std::int64_t low_address_bits() const { return low_address_bits_; }
    const std::shared_ptr<void>& owner() const { return owner_; }
    void set_owner(std::shared_ptr<void> owner) { owner_ = std::move(owner); }

    /// Whether both storages lie in one buffer, or both in shared virtual memory, so that their
    /// origin() can be compared.
    bool shares_addresses(const Storage& other) const;
    std::int64_t origin() const { return origin_; }

    // The following need the PendingWork::Lock.
    PendingContents& pending() { return pending_; }
    const PendingContents& pending() const { return pending_; }
    /// Makes the op the source of the contents.
    void set_producer(std::unique_ptr<PendingOp> op);
    /// Takes over another storage's producer or failure, and its readers.
    void take_pending_contents_of(Storage& other);
    /// Whether code that the engine cannot see may use the memory.
    bool is_lent() const { return !is_pooled_; }
    bool has_memory() const { return block_.hazard_tracker != nullptr; }
    void allocate_memory(const Stream& stream);
    void release_memory();
    /// Moves the memory of a storage of the same size here. Neither may be lent.
    void take_memory_of(Storage& other);

    // The following need the context's mutex, and commands on the buffer must be recorded in the
    // hazard tracker.
    const Buffer& buffer() const { return block_.buffer; }
    Argument argument() const;
    /// Returns the tracker in which this storage's commands are recorded.
    HazardTracker& hazard_tracker() const { return *block_.hazard_tracker; }
    /// Calls `visit(HazardTracker&)` for this storage's tracker, and for those of other storages
    /// that overlap it.
    template <typename Visit>
    void for_each_hazard_tracker(const Visit& visit) const {
        if (!regions_) {
            if (has_memory()) visit(hazard_tracker());
            return;
        }
        for (const Region& region : *regions_) {
            if (region.first < origin_ + size() && origin_ < region.end)
                visit(*region.hazard_tracker);
        }
    }
    /// Returns the commands that produced the contents.
    Commands producers() const;
    /// Clears the producers of this storage and its sub-buffers, for a command that overwrites
    /// them.
    void forget_producers();

    /// Returns the buffer for commands that the engine cannot track. The memory leaves the pool for
    /// good.
    const Buffer& exported_buffer();

    Event enqueue_in_order(const Queue& queue, std::span<const Use> uses, WaitList after,
                           const std::function<Event(WaitList)>& enqueue) const override;

private:
    void locate();
    void join_regions();

    std::shared_ptr<ContextState> context_state_;
    Block block_;
    std::int64_t size_ = block_.size;
    PendingContents pending_;
    std::shared_ptr<void> owner_;
    /// This identifies the memory among storages: it is the parent buffer, or the SVM address. It
    /// is null while no other storage can have the memory.
    const void* identity_ = nullptr;
    /// All storages with the same identity share this list.
    std::shared_ptr<Regions> regions_;
    std::int64_t origin_ = 0;
    std::int64_t low_address_bits_ = 0;
    bool is_pooled_ = false;
    /// The destructor reads this without the lock, to learn whether it needs the lock.
    bool has_had_producer_ = false;
};

}  // namespace anycl::engine
