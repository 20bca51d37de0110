// Array's constructors, and its methods for memory and events.
#include <algorithm>
#include <cmath>
#include <iterator>

#include <anycl/array/array.hpp>

#include "array/binding_hooks.hpp"
#include "array/deferred/scheduler.hpp"
#include "array/device/submit.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"
#include "runtime/event.hpp"

namespace anycl {
namespace {

using namespace engine;

std::shared_ptr<Storage> storage_around(const Placement& placement, const Buffer& buffer) {
    const auto& context_state = placement.state().context_state();
    if (buffer.context() != context_state->context)
        refuse(ErrorKind::value, "the buffer and the queue belong to different contexts");
    return std::make_shared<Storage>(
        context_state, Block{buffer, nullptr, static_cast<std::int64_t>(buffer.size())}, nullptr);
}

Storage& storage_of(const Array& array) {
    if (!array.storage()) refuse(ErrorKind::value, "the array is null");
    return *array.storage();
}

/// Nobody waits for a temporary, so each array that is held now is worth storing.
StorageLock lock_for_waiting(Storage& storage) {
    const PendingWork::Lock lock(storage.context_state().pending_work);
    materialize(storage);
    return lock_for(storage, Access::read);
}

/// Returns the writes that may be unfinished. A failed command is included only while the contents
/// depend on it, but then even if it has been waited for.
Commands writes_to(Storage& storage) {
    if (runtime::has_user_events) storage.context_state().failure_tracker.update();
    Commands commands;
    storage.for_each_hazard_tracker([&](const HazardTracker& hazard_tracker) {
        std::ranges::copy_if(hazard_tracker.writes(), std::back_inserter(commands),
                             [](const auto& write) { return write->outcome() >= 0; });
        std::ranges::copy_if(hazard_tracker.producers(), std::back_inserter(commands),
                             [](const auto& producer) { return producer->outcome() < 0; });
    });
    return commands;
}

}  // namespace

Array::Array(const Placement& placement, const Shape& shape, DType dtype, Order order)
    : placement_(placement), dtype_(dtype), size_(checked_size(shape, dtype)), shape_(shape) {
    const PlacementState& place = placement.state();
    strides_ = contiguous_strides(shape, dtype.size(), order);
    if (place.has_stream()) place.stream().device_state().require(dtype);
    storage_ = place.allocate(nbytes());
}

Array::Array(const Placement& placement, const Buffer& buffer, const Shape& shape, DType dtype,
             std::int64_t offset, const std::optional<Strides>& strides)
    : Array(placement, storage_around(placement, buffer), shape, dtype, offset,
            strides.value_or(contiguous_strides(shape, dtype.size()))) {}

Array::Array(Placement placement, std::shared_ptr<Storage> storage, const Shape& shape, DType dtype,
             std::int64_t offset, const Strides& strides)
    : placement_(std::move(placement)),
      storage_(std::move(storage)),
      dtype_(dtype),
      offset_(offset),
      size_(checked_size(shape, dtype)),
      shape_(shape),
      strides_(strides) {
    const auto layout = [&] {
        return text::concat("the shape ", shape.to_string(), " with the strides ",
                            strides.to_string(), " and the offset ", offset);
    };
    if (strides.size() != shape.size())
        refuse(ErrorKind::value, layout(), " does not have one stride for each dimension");
    if (size_ == 0) return;
    std::int64_t bits = offset;
    double extent = std::fabs(static_cast<double>(offset));
    for (std::size_t axis = 0; axis < ndim(); ++axis) {
        if (shape[axis] > 1) bits |= strides[axis];
        extent +=
            std::fabs(static_cast<double>(strides[axis]) * static_cast<double>(shape[axis] - 1));
    }
    if (extent > 0x1p62 || byte_range_of(*this).first < 0 ||
        byte_range_of(*this).end > storage_->size())
        refuse(ErrorKind::value, layout(), " reaches outside the memory's ", storage_->size(),
               " bytes");
    // Every CPU can load a misaligned scalar, but not a misaligned vector.
    if (alignment_of(dtype) > 8 &&
        (storage_->low_address_bits() & (alignment_of(dtype) - 1)) != 0) {
        refuse(ErrorKind::value, "the host's memory is misaligned: it starts at no multiple of ",
               alignment_of(dtype), " bytes, so a device cannot load ", dtype.name(),
               " from it; copy it instead");
    }
    if ((bits & (alignment_of(dtype) - 1)) != 0) {
        refuse(ErrorKind::value, layout(), " puts ", dtype.name(), " at no multiple of ",
               alignment_of(dtype), " bytes, where a device cannot load it");
    }
}

bool Array::is_contiguous(Order order) const {
    std::int64_t expected = dtype_.size();
    for (std::size_t i = 0; i < ndim(); ++i) {
        const std::size_t axis = order == Order::c ? ndim() - 1 - i : i;
        if (shape_[axis] != 1 && strides_[axis] != expected) return size_ == 0;
        expected *= shape_[axis];
    }
    return true;
}

const Buffer& Array::buffer() const { return storage_of(*this).exported_buffer(); }

Array::operator Argument() const {
    if (size_ > 0 && (offset_ != 0 || !(is_contiguous() || is_contiguous(Order::fortran)))) {
        refuse(ErrorKind::value,
               "a kernel cannot take a view that is non-contiguous or has an offset; pass a copy() "
               "of it, or its buffer and its offset");
    }
    return base_argument(*this);
}

std::vector<Event> Array::events() const {
    Storage& storage = storage_of(*this);
    const auto lock = lock_for_waiting(storage);
    storage.context_state().needs_events = true;
    return flushed_events(writes_to(storage));
}

void Array::add_event(const Event& event) const {
    Storage& storage = storage_of(*this);
    const auto lock = lock_for_user_command(storage);
    const auto command = std::make_shared<const Command>(event, nullptr);
    storage.context_state().needs_events = true;
    storage.context_state().failure_tracker.add(command);
    storage.hazard_tracker().add_external(command);
}

void Array::finish() const {
    Storage& storage = storage_of(*this);
    auto lock = lock_for_waiting(storage);
    const std::vector<Event> pending = flushed_events(writes_to(storage));
    const Commands producers = storage.producers();
    storage.context_state().failure_tracker.require_success(producers);
    lock.unlock();
    if (!pending.empty()) binding_hooks.wait(pending);
    const auto lock_again = storage.context_state().lock();
    storage.context_state().failure_tracker.require_success(producers);
    storage.for_each_hazard_tracker([&](HazardTracker& hazard_tracker) {
        for (const Event& event : pending) hazard_tracker.forget_write(event);
    });
}

}  // namespace anycl
