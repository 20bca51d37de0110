#pragma once

#include <atomic>
#include <utility>

namespace anycl::dispatch {

/// A lock-free list that never frees its nodes, so it works after a fork and during exit.
template <typename Value>
class AppendOnlyList {
public:
    /// Adds a value, whose address then never changes.
    Value& add(Value value) {
        auto* node = new Node{std::move(value), newest_.load()};
        while (!newest_.compare_exchange_weak(node->older, node)) {
        }
        return node->value;
    }

    /// Returns the newest value that satisfies `wanted`, or null.
    template <typename Predicate>
    const Value* find(Predicate wanted) const {
        for (const Node* node = newest_.load(); node; node = node->older) {
            if (wanted(node->value)) return &node->value;
        }
        return nullptr;
    }

private:
    struct Node {
        Value value;
        const Node* older;
    };

    std::atomic<const Node*> newest_{nullptr};
};

}  // namespace anycl::dispatch
