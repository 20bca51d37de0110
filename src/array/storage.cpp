#include "array/storage.hpp"

#include <algorithm>

#include "array/site.hpp"
#include "runtime/call.hpp"
#include "runtime/pool.hpp"

namespace anycl::engine {
namespace {

constexpr std::size_t most_held_blocks = 256;
/// The pool holds at most one part in this many of the device's memory.
constexpr std::int64_t held_share = 4;

}  // namespace

Storage::Storage(std::shared_ptr<Commons> commons, Block block, std::shared_ptr<void> owner)
    : commons_(std::move(commons)), block_(std::move(block)), owner_(std::move(owner)) {}

Storage::Storage(const Stream& stream, std::int64_t size) : commons_(stream.site().commons) {
    if (size == 0) return;
    const auto lock = commons_->lock();
    block_ = commons_->pool.take(stream, size);
    is_pooled_ = true;
}

Storage::~Storage() {
    // In a child, the thread that holds the lock may be gone.
    if (!is_pooled_ || dispatch::is_forked_after_startup()) return;
    const std::scoped_lock lock(commons_->mutex);
    commons_->pool.give_back(std::move(block_));
}

bool Storage::is_same_memory(const Storage& other) const {
    if (this == &other) return true;
    return !is_pooled_ && !other.is_pooled_ && block_.buffer == other.block_.buffer &&
           block_.svm == other.block_.svm;
}

Argument Storage::argument() const {
    if (block_.svm) return {Argument::Kind::svm, block_.svm, 0};
    return block_.buffer ? Argument(block_.buffer) : Argument(nullptr);
}

const Buffer& Storage::exported_buffer() {
    const auto lock = commons_->lock();
    if (!is_pooled_) return block_.buffer;
    // The user's queue may overtake commands of the block's last owner. Nothing is in it yet.
    if (block_.history.is_inherited() && !block_.history.is_settled_for(nullptr)) {
        block_.buffer = Buffer(commons_->context, static_cast<std::size_t>(block_.size));
        block_.history = {};
    }
    commons_->pool.write_off(block_.size);
    is_pooled_ = false;
    return block_.buffer;
}

Pool::Pool(Context context, std::int64_t memory) : context_(std::move(context)), memory_(memory) {
    // Giving back must not throw.
    held_.reserve(most_held_blocks + 1);
}

Block Pool::take(const Stream& stream, std::int64_t size) {
    const auto found = std::ranges::find_if(held_.rbegin(), held_.rend(), [&](const Block& block) {
        return block.size == size && block.history.is_settled_for(stream.timeline().get());
    });
    Block block{.size = size};
    if (found != held_.rend()) {
        block = std::move(*found);
        held_.erase(std::next(found).base());
        held_bytes_ -= size;
        block.history.hand_over();
    } else {
        // Most drivers notice a lack of memory only at a buffer's first use.
        shrink_to(memory_ - memory_ / held_share - lent_bytes_ - size, most_held_blocks);
        try {
            block.buffer = Buffer(context_, static_cast<std::size_t>(size));
        } catch (const Error& error) {
            if (!runtime::is_out_of_memory(error.code()) || !free_held()) throw;
            block.buffer = Buffer(context_, static_cast<std::size_t>(size));
        }
    }
    lent_bytes_ += size;
    return block;
}

void Pool::give_back(Block block) {
    lent_bytes_ -= block.size;
    held_bytes_ += block.size;
    held_.push_back(std::move(block));
    shrink_to(memory_ / held_share, most_held_blocks);
}

bool Pool::free_held() {
    const bool held_any = !held_.empty();
    shrink_to(0, 0);
    return held_any;
}

void Pool::shrink_to(std::int64_t bytes, std::size_t blocks) {
    while (!held_.empty() && (held_bytes_ > bytes || held_.size() > blocks)) {
        held_bytes_ -= held_.front().size;
        held_.erase(held_.begin());
    }
}

}  // namespace anycl::engine
