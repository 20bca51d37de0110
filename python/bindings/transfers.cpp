// Copies, fills and maps. None of them blocks: the package waits, so that Ctrl-C can interrupt.
#include "bindings.hpp"
#include "runtime/buffer.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/extent.hpp"
#include "runtime/image.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

using Events = const List<Event>&;

/// A driver may move the bytes before it returns. The flush starts the transfer while the caller
/// polls. The event is handed over, for the package to make a NannyEvent of it.
template <typename Enqueue>
Address start(const Queue& queue, Events after, const Enqueue& enqueue) {
    return hand_over(without_gil([&] {
        Event event = enqueue(Transfer{.after = after, .blocking = false});
        // The transfer is under way, so its event must reach the caller whatever happens.
        dispatch::calls.clFlush(runtime::handle_of(queue));
        return event;
    }));
}

Address transfer_buffer(const Queue& queue, bool is_read, const HostView& host, Events after,
                        const Buffer& buffer, Size offset) {
    return start(queue, after, [&](const Transfer& transfer) {
        return is_read ? queue.read(buffer, host.memory(), offset, transfer)
                       : queue.write(buffer, host.bytes(), offset, transfer);
    });
}

Address transfer_rect(const Queue& queue, bool is_read, const HostView& host, Events after,
                      const Buffer& buffer, const Rect& in_buffer, const Rect& in_host,
                      const Extent& shape) {
    return start(queue, after, [&](const Transfer& transfer) {
        return is_read
                   ? queue.read_rect(buffer, in_buffer, host.memory(), in_host, shape, transfer)
                   : queue.write_rect(buffer, in_buffer, host.bytes(), in_host, shape, transfer);
    });
}

Address transfer_image(const Queue& queue, bool is_read, const HostView& host, Events after,
                       const Image& image, const Extent& origin, const Extent& shape,
                       const Rect& in_host) {
    return start(queue, after, [&](const Transfer& transfer) {
        return is_read ? queue.read(image, host.memory(), {origin, shape}, in_host, transfer)
                       : queue.write(image, host.bytes(), {origin, shape}, in_host, transfer);
    });
}

Address copy_svm(const Queue& queue, Address from, Address to, Size size, Events after) {
    return start(queue, after, [&](const Transfer& transfer) {
        return queue.copy_svm({at<void*>(from), size}, {at<void*>(to), size}, transfer);
    });
}

nb::object fill_image(const Queue& queue, const Image& image, const HostView& colour,
                      const Extent& origin, const Extent& shape, Events after) {
    const auto call = ANYCL_CALL(clEnqueueFillImage);
    const bool is_depth = image.image_info<CL_IMAGE_FORMAT>().image_channel_order == CL_DEPTH;
    if (const std::size_t size = colour.bytes().size(); size != (is_depth ? 4 : 16)) {
        throw Error(call.name, CL_INVALID_VALUE,
                    text::concat("a colour is ", is_depth ? "one value" : "four values",
                                 " of 32 bits, but got ", text::counted(size, "byte")));
    }
    const runtime::Pixels pixels(call.name, image, {origin, shape});
    return wrap(call.enqueue(after, queue.raw(), image.raw(), colour.bytes().data(),
                             pixels.origin.data(), pixels.shape.data()));
}

nb::object copy_between_devices(const Platform& platform, const Queue& queue, const Buffer& from,
                                const Buffer& to, Size size, Events after) {
    constexpr const char* name = "clEnqueueCopyBufferP2PAMD";
    const runtime::Call<decltype(&clEnqueueCopyBuffer), true> call{
        name,
        reinterpret_cast<decltype(&clEnqueueCopyBuffer)>(
            ANYCL_CALL(clGetExtensionFunctionAddressForPlatform).attempt(platform.raw(), name))};
    if (!call.function) {
        throw Error(
            name, CL_INVALID_OPERATION,
            text::concat('\'', text::printable(platform.name()), "' lacks cl_amd_copy_buffer_p2p"));
    }
    return wrap(call.enqueue(after, queue.raw(), from.raw(), to.raw(), 0U, 0U, size.value));
}

/// Returns the mapped address and the event.
nb::tuple map_buffer(const Queue& queue, const Buffer& buffer, cl_map_flags flags, Size offset,
                     Size size, Events after) {
    const auto call = ANYCL_CALL(clEnqueueMapBuffer);
    runtime::size_within(call.name, buffer, offset, size);
    const WaitList waits(after);
    cl_event event = nullptr;
    const void* data = without_gil([&] {
        return call.create(queue.raw(), buffer.raw(), cl_bool{CL_FALSE}, flags, offset.value,
                           size.value, waits.size(), waits.raw(), &event);
    });
    return nb::make_tuple(address_of(data), wrap({event, Ownership::adopt}));
}

/// Returns the mapped address, the event, the size and the two pitches.
nb::tuple map_image(const Queue& queue, const Image& image, cl_map_flags flags,
                    const Extent& origin, const Extent& shape, Events after) {
    const auto call = ANYCL_CALL(clEnqueueMapImage);
    const runtime::Pixels pixels(call.name, image, {origin, shape});
    const WaitList waits(after);
    cl_event event = nullptr;
    Rect rect;
    const void* data = without_gil([&] {
        return call.create(queue.raw(), image.raw(), cl_bool{CL_FALSE}, flags, pixels.origin.data(),
                           pixels.shape.data(), &rect.row_pitch, &rect.slice_pitch, waits.size(),
                           waits.raw(), &event);
    });
    return nb::make_tuple(address_of(data), wrap({event, Ownership::adopt}),
                          runtime::bytes_of(rect, pixels.bytes).end, rect.row_pitch,
                          rect.slice_pitch);
}

void bind_device_copies(nb::module_& module) {
    module.def("copy_buffer", [](const Queue& queue, const Buffer& from, const Buffer& to,
                                 Size from_offset, Size to_offset, Size size, Events after) {
        return wrap(queue.copy(from, to, from_offset, to_offset, size, after));
    });
    module.def("copy_rect",
               [](const Queue& queue, const Buffer& from, const Rect& in_from, const Buffer& to,
                  const Rect& in_to, const Extent& shape, Events after) {
                   return wrap(queue.copy_rect(from, in_from, to, in_to, shape, after));
               });
    module.def("copy_image",
               [](const Queue& queue, const Image& from, const Image& to, const Extent& origin,
                  const Extent& to_origin, const Extent& shape, Events after) {
                   return wrap(queue.copy(from, to, {origin, shape}, to_origin, after));
               });
    module.def("copy_image_to_buffer",
               [](const Queue& queue, const Image& from, const Buffer& to, const Extent& origin,
                  const Extent& shape, Size offset, Events after) {
                   return wrap(queue.copy(from, to, {origin, shape}, offset, after));
               });
    module.def("copy_buffer_to_image",
               [](const Queue& queue, const Buffer& from, const Image& to, const Extent& origin,
                  const Extent& shape, Size offset, Events after) {
                   return wrap(queue.copy(from, to, offset, {origin, shape}, after));
               });
    module.def("copy_between_devices", copy_between_devices);
}

}  // namespace

void bind_transfers(nb::module_& module) {
    module.def("transfer_buffer", transfer_buffer);
    module.def("transfer_rect", transfer_rect);
    module.def("transfer_image", transfer_image);
    module.def("copy_svm", copy_svm);
    bind_device_copies(module);

    module.def("fill_buffer", [](const Queue& queue, const Buffer& buffer, const HostView& pattern,
                                 Size offset, Size size, Events after) {
        return wrap(queue.fill_pattern(buffer, pattern.bytes(), offset, size, after));
    });
    module.def("fill_image", fill_image);
    module.def("migrate",
               [](const Queue& queue, const List<Memory>& memory, cl_mem_migration_flags flags,
                  Events after) { return wrap(queue.migrate(memory, flags, after)); });
    module.def("map_buffer", map_buffer);
    module.def("map_image", map_image);
    module.def("unmap", [](const Queue& queue, const Memory& memory, Address data, Events after) {
        return wrap(ANYCL_CALL(clEnqueueUnmapMemObject)
                        .enqueue(after, queue.raw(), memory.raw(), at<void*>(data)));
    });
}

}  // namespace anycl::python
