#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>

namespace anycl::engine {

/// A map of bounded size that evicts its least recently used entry. It has no lock of its own.
///
/// A hit only writes a time stamp. Eviction scans all entries, which costs little beside the
/// compilation that precedes each insertion.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class LruCache {
public:
    explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

    /// Returns null on a miss. The pointer is valid until the next insertion.
    Value* find(const Key& key) {
        const auto found = entries_.find(key);
        if (found == entries_.end()) return nullptr;
        found->second.last_use = ++clock_;
        return &found->second.value;
    }

    /// Returns the cached value, which is an earlier one if the key is present.
    Value& insert(const Key& key, Value value) {
        if (Value* earlier = find(key)) return *earlier;
        if (entries_.size() >= capacity_) {
            const auto last_use = [](const auto& entry) { return entry.second.last_use; };
            entries_.erase(std::ranges::min_element(entries_, {}, last_use));
        }
        return entries_.emplace(key, Entry{std::move(value), ++clock_}).first->second.value;
    }

    void erase(const Key& key) { entries_.erase(key); }
    std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        Value value;
        std::uint64_t last_use;
    };

    std::unordered_map<Key, Entry, Hash> entries_;
    std::size_t capacity_;
    std::uint64_t clock_ = 0;
};

}  // namespace anycl::engine
