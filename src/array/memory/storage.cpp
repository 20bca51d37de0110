#include "array/memory/storage.hpp"

#include <algorithm>

#include "array/device/state.hpp"
#include "array/device/submit.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {
namespace {

/// The widest type of OpenCL C has 128 bytes.
std::int64_t low_bits_of(const void* address) {
    return reinterpret_cast<std::intptr_t>(address) & 0x7F;
}

}  // namespace

Storage::Storage(std::shared_ptr<Commons> commons, Block block, std::shared_ptr<void> owner)
    : commons_(std::move(commons)), block_(std::move(block)), owner_(std::move(owner)) {
    locate();
    const auto lock = commons_->lock();
    block_.history = std::make_shared<History>();
    if (identity_) join_regions();
}

Storage::Storage(const Stream& stream, std::int64_t size)
    : commons_(stream.site().commons),
      block_(size == 0 ? Block{.history = std::make_shared<History>()} : allocate(stream, size)),
      is_pooled_(size > 0) {}

Storage::~Storage() {
    // In a child, the thread that holds the lock may be gone.
    if (dispatch::is_forked_after_startup()) return;
    const std::scoped_lock lock(commons_->mutex);
    if (is_pooled_) {
        commons_->pool.give_back(std::move(block_));
        return;
    }
    if (regions_.use_count() == 1) commons_->regions.erase(identity_);
    regions_.reset();
    block_.history.reset();
}

void Storage::locate() {
    if (block_.svm) {
        identity_ = block_.svm;
        origin_ = reinterpret_cast<std::intptr_t>(block_.svm);
        address_bits_ = low_bits_of(block_.svm);
    } else if (const Buffer& buffer = block_.buffer) {
        const cl_mem whole = runtime::if_known([&] {
                                 return buffer.info<CL_MEM_ASSOCIATED_MEMOBJECT>();
                             }).value_or(nullptr);
        identity_ = whole ? whole : buffer.raw();
        origin_ = whole ? static_cast<std::int64_t>(buffer.info<CL_MEM_OFFSET>()) : 0;
        // A device may work in the host's memory itself, however that is aligned.
        if (buffer.info<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR || whole)
            address_bits_ = low_bits_of(buffer.info<CL_MEM_HOST_PTR>());
    }
}

void Storage::join_regions() {
    std::weak_ptr<Regions>& known = commons_->regions[identity_];
    regions_ = known.lock();
    if (!regions_) known = regions_ = std::make_shared<Regions>();
    std::erase_if(*regions_, [](const Region& region) {
        return region.history.use_count() == 1 && region.history->is_over();
    });
    const auto same = std::ranges::find_if(*regions_, [&](const Region& region) {
        return region.first == origin_ && region.end == origin_ + size();
    });
    if (same == regions_->end()) {
        regions_->push_back({origin_, origin_ + size(), block_.history});
    } else {
        block_.history = same->history;
    }
}

Commands Storage::sources() const {
    Commands all;
    for_each_history([&](const History& each) {
        all.insert(all.end(), each.sources().begin(), each.sources().end());
    });
    return all;
}

void Storage::forget_sources() {
    if (!regions_) return;
    for (const Region& region : *regions_) {
        if (origin_ <= region.first && region.end <= origin_ + size())
            region.history->set_sources({});
    }
}

bool Storage::shares_addresses(const Storage& other) const {
    return this == &other || (svm() && other.svm()) || (identity_ && identity_ == other.identity_);
}

Argument Storage::argument() const {
    if (block_.svm) return {Argument::Kind::svm, block_.svm, 0};
    return block_.buffer ? Argument(block_.buffer) : Argument(nullptr);
}

const Buffer& Storage::exported_buffer() {
    const auto lock = commons_->lock();
    if (!is_pooled_) return block_.buffer;
    // The user's queue may overtake commands of the block's last owner. Nothing is in it yet.
    if (history().is_inherited() && !history().is_settled_for(nullptr)) {
        Block fresh = commons_->pool.new_block(block_.size);
        fresh.history->set_sources(history().sources());
        block_ = std::move(fresh);
    }
    commons_->pool.write_off(block_.size);
    is_pooled_ = false;
    identity_ = block_.buffer.raw();
    join_regions();
    return block_.buffer;
}

Event Storage::enqueue_in_order(const Queue& queue, std::span<const Use> uses, WaitList after,
                                const std::function<Event(WaitList)>& enqueue) const {
    std::vector<engine::Use> accesses;
    accesses.reserve(uses.size());
    for (const auto& [memory, is_const] : uses) {
        // NOLINTNEXTLINE(*-static-cast-downcast): nothing else derives from OrderedMemory
        auto* storage = static_cast<Storage*>(memory.get());
        accesses.push_back({storage, is_const ? Access::exclusive_read : Access::write});
    }
    return submit(*Stream::of(queue), accesses, after.events(), enqueue)->event();
}

}  // namespace anycl::engine
