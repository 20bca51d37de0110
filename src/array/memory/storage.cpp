#include "array/memory/storage.hpp"

#include <algorithm>

#include "array/deferred/scheduler.hpp"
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

Storage::Storage(std::shared_ptr<ContextState> context_state, Block block,
                 std::shared_ptr<void> owner)
    : context_state_(std::move(context_state)), block_(std::move(block)), owner_(std::move(owner)) {
    locate();
    const auto lock = context_state_->lock();
    block_.hazard_tracker = std::make_shared<HazardTracker>();
    if (identity_) join_regions();
}

Storage::Storage(const Stream& stream, std::int64_t size)
    : context_state_(stream.device_state().context_state),
      block_(size == 0 ? Block{.hazard_tracker = std::make_shared<HazardTracker>()}
                       : allocate(stream, size)),
      is_pooled_(size > 0) {}

Storage::Storage(std::shared_ptr<ContextState> context_state, std::int64_t size)
    : context_state_(std::move(context_state)), block_{.size = size}, is_pooled_(true) {}

Storage::~Storage() {
    // In a forked child, the thread that holds the lock may be gone.
    if (dispatch::is_forked_after_startup()) {
        std::ignore = pending_.producer.release();
        return;
    }
    if (has_had_producer_) {
        try {
            const PendingWork::Lock lock(context_state_->pending_work);
            pending_.producer.reset();
        } catch (const Error&) {
            // Nobody will get the lock again, so nobody will find the op.
            std::ignore = pending_.producer.release();
        }
    }
    if (is_pooled_) {
        release_memory();
        return;
    }
    const std::scoped_lock lock(context_state_->mutex);
    if (regions_.use_count() == 1) context_state_->regions.erase(identity_);
    regions_.reset();
    block_.hazard_tracker.reset();
}

void Storage::set_producer(std::unique_ptr<PendingOp> op) {
    op->result = this;
    has_had_producer_ = true;
    pending_.failure = nullptr;
    pending_.producer = std::move(op);
}

void Storage::take_pending_contents_of(Storage& other) {
    if (other.pending_.producer) set_producer(std::move(other.pending_.producer));
    pending_.failure = std::exchange(other.pending_.failure, nullptr);
    while (PendingInput* reader = other.pending_.first_reader) reader->read(share(*this));
}

void Storage::allocate_memory(const Stream& stream) {
    Block block = allocate(stream, size_);
    const auto lock = context_state_->lock();
    block_.buffer = std::move(block.buffer);
    block_.hazard_tracker = std::move(block.hazard_tracker);
}

void Storage::release_memory() {
    if (!has_memory()) return;
    const std::scoped_lock lock(context_state_->mutex);
    context_state_->pool.release(
        {std::move(block_.buffer), nullptr, size_, std::move(block_.hazard_tracker)});
}

void Storage::take_memory_of(Storage& other) {
    release_memory();
    const auto lock = context_state_->lock();
    block_.buffer = std::move(other.block_.buffer);
    block_.hazard_tracker = std::move(other.block_.hazard_tracker);
}

void Storage::locate() {
    if (block_.svm) {
        identity_ = block_.svm;
        origin_ = reinterpret_cast<std::intptr_t>(block_.svm);
        low_address_bits_ = low_bits_of(block_.svm);
    } else if (const Buffer& buffer = block_.buffer) {
        const cl_mem whole = runtime::if_known([&] {
                                 return buffer.info<CL_MEM_ASSOCIATED_MEMOBJECT>();
                             }).value_or(nullptr);
        identity_ = whole ? whole : buffer.raw();
        origin_ = whole ? static_cast<std::int64_t>(buffer.info<CL_MEM_OFFSET>()) : 0;
        // A device may use the host pointer directly, however that is aligned.
        if (buffer.info<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR || whole)
            low_address_bits_ = low_bits_of(buffer.info<CL_MEM_HOST_PTR>());
    }
}

void Storage::join_regions() {
    std::weak_ptr<Regions>& known = context_state_->regions[identity_];
    regions_ = known.lock();
    if (!regions_) known = regions_ = std::make_shared<Regions>();
    std::erase_if(*regions_, [](const Region& region) {
        return region.hazard_tracker.use_count() == 1 && region.hazard_tracker->is_finished();
    });
    const auto same = std::ranges::find_if(*regions_, [&](const Region& region) {
        return region.first == origin_ && region.end == origin_ + size();
    });
    if (same == regions_->end()) {
        regions_->push_back({origin_, origin_ + size(), block_.hazard_tracker});
    } else {
        block_.hazard_tracker = same->hazard_tracker;
    }
}

Commands Storage::producers() const {
    Commands all;
    for_each_hazard_tracker([&](const HazardTracker& each) {
        all.insert(all.end(), each.producers().begin(), each.producers().end());
    });
    return all;
}

void Storage::forget_producers() {
    if (!regions_) return;
    for (const Region& region : *regions_) {
        if (origin_ <= region.first && region.end <= origin_ + size())
            region.hazard_tracker->set_producers({});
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
    const PendingWork::Lock pending_lock(context_state_->pending_work);
    prepare_access(*this, Access::write);
    const auto lock = context_state_->lock();
    if (!is_pooled_) return block_.buffer;
    // The user's queue could overtake the commands of the block's last owner. The array has no
    // contents yet, so it can take a new buffer.
    if (hazard_tracker().is_inherited() && !hazard_tracker().is_hazard_free_for(nullptr)) {
        Block fresh = context_state_->pool.new_block(block_.size);
        fresh.hazard_tracker->set_producers(hazard_tracker().producers());
        block_ = std::move(fresh);
    }
    context_state_->pool.detach(block_.size);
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
