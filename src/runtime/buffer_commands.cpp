#include <algorithm>
#include <bit>

#include <anycl/queue.hpp>

#include "runtime/buffer.hpp"
#include "runtime/call.hpp"
#include "runtime/extent.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

using runtime::size_within;

/// Enqueues a read or a write of a buffer, which differ only in `call`.
template <typename Call, typename Host>
Event transfer_bytes(const Call& call, const Queue& queue, const Buffer& buffer, Host host,
                     std::size_t offset, const Transfer& transfer) {
    if (size_within(call.name, buffer, offset, host.size()) == 0) {
        return runtime::transfer_nothing(queue, transfer);
    }
    return call.enqueue(transfer.after, queue.raw(), buffer.raw(), transfer.blocking, offset,
                        host.size(), host.data());
}

void check_rect(const char* call, const Buffer& buffer, const Rect& rect, const Extent& shape) {
    const auto [begin, end] = runtime::bytes_of(rect, shape);
    size_within(call, buffer, begin, std::min(end - begin, to_end - 1));
}

template <typename Call, typename Host>
Event transfer_rect(const Call& call, const Queue& queue, const Buffer& buffer,
                    const Rect& in_buffer, Host host, const Rect& in_host, const Extent& shape,
                    const Transfer& transfer) {
    if (runtime::is_empty(shape)) return runtime::transfer_nothing(queue, transfer);
    check_rect(call.name, buffer, in_buffer, shape);
    runtime::check_host_rect(call.name, in_host, shape, host.size());
    return call.enqueue(transfer.after, queue.raw(), buffer.raw(), transfer.blocking,
                        in_buffer.origin.padded(0).data(), in_host.origin.padded(0).data(),
                        shape.padded(1).data(), in_buffer.row_pitch, in_buffer.slice_pitch,
                        in_host.row_pitch, in_host.slice_pitch, host.data());
}

}  // namespace

Event Queue::read(const Buffer& buffer, HostMemory host, std::size_t offset,
                  const Transfer& transfer) const {
    return transfer_bytes(ANYCL_CALL(clEnqueueReadBuffer), *this, buffer, host, offset, transfer);
}

Event Queue::write(const Buffer& buffer, ConstHostMemory host, std::size_t offset,
                   const Transfer& transfer) const {
    return transfer_bytes(ANYCL_CALL(clEnqueueWriteBuffer), *this, buffer, host, offset, transfer);
}

Event Queue::copy(const Buffer& from, const Buffer& to, std::size_t from_offset,
                  std::size_t to_offset, std::size_t size, WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueCopyBuffer);
    size = size_within(call.name, from, from_offset, size);
    if (size_within(call.name, to, to_offset, size) == 0) return marker(after);
    return call.enqueue(after, raw(), from.raw(), to.raw(), from_offset, to_offset, size);
}

Event Queue::fill_pattern(const Buffer& buffer, ConstHostMemory pattern, std::size_t offset,
                          std::size_t size, WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueFillBuffer);
    size = size_within(call.name, buffer, offset, size);
    runtime::check_pattern(call.name, pattern.size(), offset, size);
    if (size == 0) return marker(after);
    return call.enqueue(after, raw(), buffer.raw(), pattern.data(), pattern.size(), offset, size);
}

Event Queue::read_rect(const Buffer& buffer, const Rect& in_buffer, HostMemory host,
                       const Rect& in_host, const Extent& shape, const Transfer& transfer) const {
    return transfer_rect(ANYCL_CALL(clEnqueueReadBufferRect), *this, buffer, in_buffer, host,
                         in_host, shape, transfer);
}

Event Queue::write_rect(const Buffer& buffer, const Rect& in_buffer, ConstHostMemory host,
                        const Rect& in_host, const Extent& shape, const Transfer& transfer) const {
    return transfer_rect(ANYCL_CALL(clEnqueueWriteBufferRect), *this, buffer, in_buffer, host,
                         in_host, shape, transfer);
}

Event Queue::copy_rect(const Buffer& from, const Rect& in_from, const Buffer& to, const Rect& in_to,
                       const Extent& shape, WaitList after) const {
    if (runtime::is_empty(shape)) return marker(after);
    const auto call = ANYCL_CALL(clEnqueueCopyBufferRect);
    check_rect(call.name, from, in_from, shape);
    check_rect(call.name, to, in_to, shape);
    return call.enqueue(after, raw(), from.raw(), to.raw(), in_from.origin.padded(0).data(),
                        in_to.origin.padded(0).data(), shape.padded(1).data(), in_from.row_pitch,
                        in_from.slice_pitch, in_to.row_pitch, in_to.slice_pitch);
}

void runtime::check_pattern(const char* call, std::size_t pattern, std::size_t offset,
                            std::size_t size) {
    if (!std::has_single_bit(pattern) || pattern > 128) {
        throw Error(
            call, CL_INVALID_VALUE,
            text::concat("a fill pattern has 1, 2, 4, 8, 16, 32, 64 or 128 bytes, not ", pattern));
    }
    if (offset % pattern != 0 || size % pattern != 0) {
        throw Error(call, CL_INVALID_VALUE,
                    text::concat("a fill's offset and size must be multiples of its pattern's ",
                                 pattern, " bytes"));
    }
}

}  // namespace anycl
