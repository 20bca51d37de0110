// The memory behind arrays, and the pool that recycles it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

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
    History history;
};

/// What all views of one allocation share.
class Storage {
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
    /// The low bits of the memory's address on the device. A buffer is aligned for any type.
    std::int64_t address_bits() const { return reinterpret_cast<std::intptr_t>(block_.svm) & 0xFF; }
    const std::shared_ptr<void>& owner() const { return owner_; }
    void set_owner(std::shared_ptr<void> owner) { owner_ = std::move(owner); }
    bool is_same_memory(const Storage& other) const;

    // These need the context's mutex, and commands on the buffer must enter the history.
    const Buffer& buffer() const { return block_.buffer; }
    Argument argument() const;
    History& history() { return block_.history; }

    /// For commands that the engine will not hear of.
    const Buffer& exported_buffer();

private:
    std::shared_ptr<Commons> commons_;
    Block block_;
    std::shared_ptr<void> owner_;
    bool is_pooled_ = false;
};

/// Freed buffers, by their exact size: users see the size of an array's buffer.
/// The context's mutex guards it.
class Pool {
public:
    /// `memory` is what the context's smallest device has.
    Pool(Context context, std::int64_t memory);

    Block take(const Stream& stream, std::int64_t size);
    void give_back(Block block);
    /// For a block that will not come back.
    void write_off(std::int64_t size) { lent_bytes_ -= size; }
    /// Says whether it held anything.
    bool free_held();

    std::int64_t held_bytes() const { return held_bytes_; }

private:
    void shrink_to(std::int64_t bytes, std::size_t blocks);

    Context context_;
    std::int64_t memory_;
    /// The oldest first.
    std::vector<Block> held_;
    std::int64_t held_bytes_ = 0;
    std::int64_t lent_bytes_ = 0;
};

}  // namespace anycl::engine
