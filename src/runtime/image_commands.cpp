#include <anycl/queue.hpp>

#include "runtime/buffer.hpp"
#include "runtime/call.hpp"
#include "runtime/extent.hpp"
#include "runtime/image.hpp"

namespace anycl {
namespace {

using runtime::Pixels;

/// Enqueues a read or a write of an image, which differ only in `call`.
template <typename Call, typename Byte>
Event transfer_pixels(const Call& call, const Queue& queue, const Image& image,
                      std::span<Byte> host, const ImageRegion& region, const Rect& in_host,
                      const Transfer& transfer) {
    const Pixels pixels(call.name, image, region);
    const auto range = runtime::check_host_rect(call.name, in_host, pixels.bytes, host.size());
    return call.enqueue(transfer.after, queue.raw(), image.raw(), transfer.blocking,
                        pixels.origin.data(), pixels.shape.data(), in_host.row_pitch,
                        in_host.slice_pitch, host.data() + range.begin);
}

}  // namespace

Event Queue::read(const Image& image, HostMemory host, const ImageRegion& region,
                  const Rect& in_host, const Transfer& transfer) const {
    return transfer_pixels(ANYCL_CALL(clEnqueueReadImage), *this, image,
                           std::span(static_cast<std::byte*>(host.data()), host.size()), region,
                           in_host, transfer);
}

Event Queue::write(const Image& image, ConstHostMemory host, const ImageRegion& region,
                   const Rect& in_host, const Transfer& transfer) const {
    return transfer_pixels(ANYCL_CALL(clEnqueueWriteImage), *this, image,
                           std::span(static_cast<const std::byte*>(host.data()), host.size()),
                           region, in_host, transfer);
}

Event Queue::copy(const Image& from, const Image& to, const ImageRegion& region,
                  const Extent& to_origin, WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueCopyImage);
    const Pixels source(call.name, from, region);
    const Pixels target(call.name, to, {to_origin, Extent(source.shape)});
    return call.enqueue(after, raw(), from.raw(), to.raw(), source.origin.data(),
                        target.origin.data(), source.shape.data());
}

Event Queue::copy(const Image& from, const Buffer& to, const ImageRegion& region,
                  std::size_t to_offset, WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueCopyImageToBuffer);
    const Pixels pixels(call.name, from, region);
    runtime::size_within(call.name, to, to_offset, runtime::volume(pixels.bytes));
    return call.enqueue(after, raw(), from.raw(), to.raw(), pixels.origin.data(),
                        pixels.shape.data(), to_offset);
}

Event Queue::copy(const Buffer& from, const Image& to, std::size_t from_offset,
                  const ImageRegion& region, WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueCopyBufferToImage);
    const Pixels pixels(call.name, to, region);
    runtime::size_within(call.name, from, from_offset, runtime::volume(pixels.bytes));
    return call.enqueue(after, raw(), from.raw(), to.raw(), from_offset, pixels.origin.data(),
                        pixels.shape.data());
}

Event Queue::fill_image(const Image& image, const void* colour, const ImageRegion& region,
                        WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueFillImage);
    const Pixels pixels(call.name, image, region);
    return call.enqueue(after, raw(), image.raw(), colour, pixels.origin.data(),
                        pixels.shape.data());
}

}  // namespace anycl
