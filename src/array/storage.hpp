// The memory behind arrays.
#pragma once

#include <cstdint>
#include <memory>

#include <anycl/kernel.hpp>

#include "array/history.hpp"

namespace anycl::engine {

class Commons;
class Stream;

struct Block {
    /// Null for shared virtual memory, and for a size of zero.
    Buffer buffer;
    void* svm = nullptr;
    std::int64_t size = 0;
    /// All blocks of one buffer and of its sub-buffers share it.
    std::shared_ptr<History> history = {};
};

/// What all views of one allocation share.
class Storage final : public detail::OrderedMemory {
public:
    /// Memory of another's, which `owner` keeps alive.
    Storage(std::shared_ptr<Commons> commons, Block block, std::shared_ptr<void> owner);
    /// Memory from the pool, to which it returns.
    Storage(const Stream& stream, std::int64_t size);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    Commons& commons() const { return *commons_; }
    std::int64_t size() const { return block_.size; }
    void* svm() const { return block_.svm; }
    /// The low bits of the memory's address. Only memory that the driver chose is surely aligned.
    std::int64_t address_bits() const { return address_bits_; }
    const std::shared_ptr<void>& owner() const { return owner_; }
    void set_owner(std::shared_ptr<void> owner) { owner_ = std::move(owner); }

    /// Whether both lie in one buffer, or both in shared virtual memory, at their origin().
    bool shares_addresses(const Storage& other) const;
    std::int64_t origin() const { return origin_; }

    // These need the context's mutex, and commands on the buffer must enter the history.
    const Buffer& buffer() const { return block_.buffer; }
    Argument argument() const;
    History& history() const { return *block_.history; }
    /// Whether no other Storage has a part in the history.
    bool owns_history() const { return block_.history.use_count() == 1; }

    /// For commands that the engine will not hear of.
    const Buffer& exported_buffer();

    Event enqueue_in_order(const Queue& queue, std::span<const Use> uses, WaitList after,
                           const std::function<Event(WaitList)>& enqueue) const override;

private:
    void locate();

    std::shared_ptr<Commons> commons_;
    Block block_;
    std::shared_ptr<void> owner_;
    /// What others know the memory by: the buffer that it is a part of, or its shared address.
    /// Null while nobody else can have it.
    const void* identity_ = nullptr;
    std::int64_t origin_ = 0;
    std::int64_t address_bits_ = 0;
    bool is_pooled_ = false;
};

}  // namespace anycl::engine
