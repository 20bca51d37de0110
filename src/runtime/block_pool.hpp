// The caching allocator under both Python's MemoryPool and the arrays' pool.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/size_bins.hpp"

namespace anycl::runtime {

struct PoolPolicy {
    /// Sizes in one bin share blocks. Without bins, a block serves only its exact size.
    std::optional<SizeBins> bins = {};
    /// With this limit, the pool reserves its bookkeeping at once and never allocates again.
    std::optional<std::size_t> max_held_blocks = {};
};

/// A block is active while it is in use, and held while it waits for reuse.
struct PoolUsage {
    std::size_t active_blocks = 0;
    std::size_t held_blocks = 0;
    /// This counts the bytes that were asked for, which may be fewer than the blocks have.
    std::uint64_t active_bytes = 0;
    std::uint64_t peak_active_bytes = 0;
    std::uint64_t held_bytes = 0;
    /// This counts the whole of all active and held blocks.
    std::uint64_t managed_bytes = 0;
};

/// Holds freed blocks for reuse, and counts the active ones. The owner allocates new blocks and
/// does any locking. Destroying a `Block` frees its memory, and each `size` is the size that the
/// block was asked for with.
template <typename Block>
class BlockPool {
public:
    explicit BlockPool(const PoolPolicy& policy) : policy_(policy) {
        if (!policy.max_held_blocks) return;
        spare_nodes_.reserve(*policy.max_held_blocks + 1);
        while (spare_nodes_.size() < spare_nodes_.capacity())
            spare_nodes_.push_back(held_.extract(held_.emplace()));
    }

    const PoolUsage& usage() const { return usage_; }
    void reset_peak() { usage_.peak_active_bytes = usage_.active_bytes; }
    /// Returns the bytes that a new block for this size must have.
    std::uint64_t capacity_for(std::uint64_t size) const {
        return policy_.bins ? policy_.bins->round_up(static_cast<std::size_t>(size)) : size;
    }

    /// Activates the most recently released block for this size that `is_reusable` accepts.
    template <typename Predicate>
    std::optional<Block> acquire(std::uint64_t size, const Predicate& is_reusable) {
        const std::uint64_t capacity = capacity_for(size);
        for (auto at = held_.upper_bound(capacity); at != held_.begin();) {
            --at;
            if (at->first != capacity) break;
            if (!is_reusable(std::as_const(at->second.block))) continue;
            attach(size);
            return remove(at);
        }
        return std::nullopt;
    }

    /// Counts a new block as active.
    void attach(std::uint64_t size) {
        ++usage_.active_blocks;
        usage_.active_bytes += size;
        usage_.peak_active_bytes = std::max(usage_.peak_active_bytes, usage_.active_bytes);
        usage_.managed_bytes += capacity_for(size);
    }

    /// Stops counting an active block that will not be released to the pool.
    void detach(std::uint64_t size) {
        --usage_.active_blocks;
        usage_.active_bytes -= size;
        usage_.managed_bytes -= capacity_for(size);
    }

    /// Holds an active block for reuse.
    void release(Block block, std::uint64_t size) {
        const std::uint64_t capacity = capacity_for(size);
        insert(capacity, {std::move(block), ++releases_});
        detach(size);
        if (policy_.max_held_blocks && usage_.held_blocks > *policy_.max_held_blocks) evict();
    }

    /// Frees held blocks, the least recently released first, until at most `max_bytes` are left.
    void trim(std::uint64_t max_bytes) {
        while (usage_.held_bytes > max_bytes) evict();
    }

    /// Returns all held blocks, so that the caller can free them after it releases its lock.
    std::vector<Block> drain() {
        std::vector<Block> blocks;
        blocks.reserve(held_.size());
        while (!held_.empty()) blocks.push_back(remove(held_.begin()));
        return blocks;
    }

private:
    struct Entry {
        Block block;
        std::uint64_t released_at = 0;
    };
    /// The key is the capacity. Equal keys stay in the order of their insertion.
    using Entries = std::multimap<std::uint64_t, Entry>;

    void insert(std::uint64_t capacity, Entry entry) {
        if (spare_nodes_.empty()) {
            held_.emplace(capacity, std::move(entry));
        } else {
            auto& node = spare_nodes_.back();
            node.key() = capacity;
            node.mapped() = std::move(entry);
            held_.insert(std::move(node));
            spare_nodes_.pop_back();
        }
        ++usage_.held_blocks;
        usage_.held_bytes += capacity;
        usage_.managed_bytes += capacity;
    }

    Block remove(Entries::iterator at) {
        auto node = held_.extract(at);
        --usage_.held_blocks;
        usage_.held_bytes -= node.key();
        usage_.managed_bytes -= node.key();
        Block block = std::move(node.mapped().block);
        if (spare_nodes_.size() < spare_nodes_.capacity()) spare_nodes_.push_back(std::move(node));
        return block;
    }

    void evict() {
        const auto released_at = [](const auto& pair) { return pair.second.released_at; };
        remove(std::ranges::min_element(held_, {}, released_at));
    }

    PoolPolicy policy_;
    PoolUsage usage_;
    Entries held_;
    std::vector<typename Entries::node_type> spare_nodes_;
    std::uint64_t releases_ = 0;
};

}  // namespace anycl::runtime
