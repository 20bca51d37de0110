// The memory behind arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <anycl/kernel.hpp>

#include "array/memory/hazard_tracker.hpp"

namespace anycl::engine {

class ContextState;
class Stream;

struct Block {
    /// Null for shared virtual memory, and for a size of zero.
    Buffer buffer;
    void* svm = nullptr;
    std::int64_t size = 0;
    std::shared_ptr<HazardTracker> hazard_tracker = {};
};

/// Bytes of a buffer that an array has been made over: all of them, or those of a sub-buffer.
struct Region {
    std::int64_t first = 0;
    std::int64_t end = 0;
    std::shared_ptr<HazardTracker> hazard_tracker;
};
using Regions = std::vector<Region>;

/// What all views of one allocation share.
class Storage final : public detail::OrderedMemory {
public:
    /// Memory of another's, which `owner` keeps alive.
    Storage(std::shared_ptr<ContextState> context_state, Block block, std::shared_ptr<void> owner);
    /// Memory from the pool, to which it returns.
    Storage(const Stream& stream, std::int64_t size);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    ContextState& context_state() const { return *context_state_; }
    std::int64_t size() const { return block_.size; }
    void* svm() const { return block_.svm; }
    /// The low bits of the memory's address. Only memory that the driver chose is surely aligned.
    std::int64_t address_bits() const { return address_bits_; }
    const std::shared_ptr<void>& owner() const { return owner_; }
    void set_owner(std::shared_ptr<void> owner) { owner_ = std::move(owner); }

    /// Whether both lie in one buffer, or both in shared virtual memory, at their origin().
    bool shares_addresses(const Storage& other) const;
    std::int64_t origin() const { return origin_; }

    // These need the context's mutex, and commands on the buffer must enter the hazard tracker.
    const Buffer& buffer() const { return block_.buffer; }
    Argument argument() const;
    /// Where its own commands are recorded.
    HazardTracker& hazard_tracker() const { return *block_.hazard_tracker; }
    /// Calls `visit(HazardTracker&)` for that, and for those of other arrays over any of its bytes.
    template <typename Visit>
    void for_each_hazard_tracker(const Visit& visit) const {
        if (!regions_) {
            visit(hazard_tracker());
            return;
        }
        for (const Region& region : *regions_) {
            if (region.first < origin_ + size() && origin_ < region.end)
                visit(*region.hazard_tracker);
        }
    }
    /// The commands on whose outcomes its contents depend.
    Commands sources() const;
    /// For a command that overwrites it, and with it any sub-buffers.
    void forget_sources();

    /// For commands that the engine will not hear of.
    const Buffer& exported_buffer();

    Event enqueue_in_order(const Queue& queue, std::span<const Use> uses, WaitList after,
                           const std::function<Event(WaitList)>& enqueue) const override;

private:
    void locate();
    void join_regions();

    std::shared_ptr<ContextState> context_state_;
    Block block_;
    std::shared_ptr<void> owner_;
    /// What others know the memory by: the buffer that it is a part of, or its shared address.
    /// Null while nobody else can have it.
    const void* identity_ = nullptr;
    /// Shared by all that have the same identity.
    std::shared_ptr<Regions> regions_;
    std::int64_t origin_ = 0;
    std::int64_t address_bits_ = 0;
    bool is_pooled_ = false;
};

}  // namespace anycl::engine
