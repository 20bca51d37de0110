#include <anycl/queue.hpp>

#include "runtime/buffer.hpp"
#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/extent.hpp"
#include "runtime/image.hpp"

namespace anycl {
namespace {

auto unmapper(const Queue& queue, const Memory& memory) {
    return [queue, memory](void* data, WaitList after) {
        return ANYCL_CALL(clEnqueueUnmapMemObject)
            .enqueue(after, runtime::handle_of(queue), memory.raw(), data);
    };
}

/// A command keeps a buffer alive but not SVM, whose owner is often destroyed right after its
/// mapping. So the unmapping waits, unless the caller gives a wait list.
auto unmapper(const Queue& queue, const Svm& svm) {
    return [queue, svm](void* data, WaitList after) {
        Event event = ANYCL_CALL(clEnqueueSVMUnmap).enqueue(after, runtime::handle_of(queue), data);
        if (after.size() == 0) event.wait();
        return event;
    };
}

}  // namespace

Mapping::Mapping(Mapping&& other) noexcept : state_(std::exchange(other.state_, {})) {}

Mapping& Mapping::operator=(Mapping other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

Mapping::~Mapping() {
    if (state_.data) runtime::if_known([this] { return unmap(); });
}

Event Mapping::unmap(WaitList after) {
    if (!state_.data) throw Error("clEnqueueUnmapMemObject", CL_INVALID_VALUE, "nothing is mapped");
    Event event = state_.unmap(state_.data, after);
    state_ = {};
    return event;
}

Mapping Queue::map(const Buffer& buffer, cl_map_flags flags, std::size_t offset, std::size_t size,
                   const Transfer& transfer) const {
    const auto call = ANYCL_CALL(clEnqueueMapBuffer);
    Mapping mapping;
    Mapping::State& state = mapping.state_;
    state.size = runtime::size_within(call.name, buffer, offset, size);
    state.unmap = unmapper(*this, buffer);
    cl_event event = nullptr;
    state.data = call.create(raw(), buffer.raw(), transfer.blocking, flags, offset, state.size,
                             transfer.after.size(), transfer.after.raw(), &event);
    state.event = {event, Ownership::adopt};
    return mapping;
}

Mapping Queue::map(const Image& image, cl_map_flags flags, const ImageRegion& region,
                   const Transfer& transfer) const {
    const auto call = ANYCL_CALL(clEnqueueMapImage);
    const runtime::Pixels pixels(call.name, image, region);
    Mapping mapping;
    Mapping::State& state = mapping.state_;
    state.unmap = unmapper(*this, image);
    cl_event event = nullptr;
    state.data = call.create(raw(), image.raw(), transfer.blocking, flags, pixels.origin.data(),
                             pixels.shape.data(), &state.row_pitch, &state.slice_pitch,
                             transfer.after.size(), transfer.after.raw(), &event);
    state.event = {event, Ownership::adopt};
    state.size = runtime::bytes_of({{}, state.row_pitch, state.slice_pitch}, pixels.bytes).end;
    return mapping;
}

Mapping Queue::map(const Svm& svm, cl_map_flags flags, const Transfer& transfer) const {
    Mapping mapping;
    Mapping::State& state = mapping.state_;
    state.unmap = unmapper(*this, svm);
    state.event =
        ANYCL_CALL(clEnqueueSVMMap)
            .enqueue(transfer.after, raw(), transfer.blocking, flags, svm.raw(), svm.size());
    state.data = svm.raw();
    state.size = svm.size();
    return mapping;
}

}  // namespace anycl
