#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include <anycl/buffer.hpp>
#include <anycl/event.hpp>
#include <anycl/image.hpp>
#include <anycl/mapping.hpp>
#include <anycl/svm.hpp>

namespace anycl {

/// The options of a command that involves host memory: `{.after = event, .blocking = false}`.
struct Transfer {
    WaitList after = {};
    /// If false, the host memory must stay alive and untouched until the event completes.
    bool blocking = true;
};

/// A size that reaches to the end of the memory.
inline constexpr std::size_t to_end = static_cast<std::size_t>(-1);

/// A command queue of one device. Offsets and sizes count bytes, and a source precedes a
/// destination, except that a write names the device's memory first. Threads may share a queue.
class Queue : public Handle<cl_command_queue, detail::Subject::queue> {
public:
    using Handle::Handle;
    /// Creates a queue in a new context of its own.
    explicit Queue(const Device& device, cl_command_queue_properties properties = 0)
        : Queue(Context(device), device, properties) {}
    /// Creates a queue for the context's first device.
    explicit Queue(const Context& context, cl_command_queue_properties properties = 0)
        : Queue(context, context.devices().at(0), properties) {}
    Queue(const Context& context, const Device& device, cl_command_queue_properties properties = 0);

    /// Returns the driver's own handle, for commands of your own. The array operations that this
    /// queue has deferred are enqueued first, as they are before each command below.
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it does more on purpose
    const cl_command_queue& raw() const;

    Context context() const { return {info<CL_QUEUE_CONTEXT>(), Ownership::retain}; }
    Device device() const { return {info<CL_QUEUE_DEVICE>(), Ownership::retain}; }

    void flush() const;
    void finish() const;
    /// Enqueues a marker, which completes after the given events or, without any, after all earlier
    /// commands.
    Event marker(WaitList after = {}) const;
    /// Enqueues a barrier, which is a marker that also holds back all later commands.
    Event barrier(WaitList after = {}) const;
    /// Moves memory to this queue's device, or with CL_MIGRATE_MEM_OBJECT_HOST to the host.
    Event migrate(const std::vector<Memory>& memory, cl_mem_migration_flags flags = 0,
                  WaitList after = {}) const;

    // Buffers. A read or a write moves as many bytes as `host` has.

    Event read(const Buffer& buffer, HostMemory host, std::size_t offset = 0,
               const Transfer& transfer = {}) const;
    /// Reads and returns all the elements that the buffer holds.
    template <typename Element>
    std::vector<Element> read(const Buffer& buffer) const {
        std::vector<Element> elements(buffer.size() / sizeof(Element));
        read(buffer, elements);
        return elements;
    }
    Event write(const Buffer& buffer, ConstHostMemory host, std::size_t offset = 0,
                const Transfer& transfer = {}) const;
    Event copy(const Buffer& from, const Buffer& to, std::size_t from_offset = 0,
               std::size_t to_offset = 0, std::size_t size = to_end, WaitList after = {}) const;
    /// Fills the buffer with a pattern, whose size is a power of two up to 128 bytes.
    Event fill_pattern(const Buffer& buffer, ConstHostMemory pattern, std::size_t offset = 0,
                       std::size_t size = to_end, WaitList after = {}) const;
    template <typename Element>
        requires std::is_trivially_copyable_v<Element>
    Event fill(const Buffer& buffer, const Element& value, std::size_t offset = 0,
               std::size_t size = to_end, WaitList after = {}) const {
        return fill_pattern(buffer, {&value, sizeof value}, offset, size, after);
    }
    Mapping map(const Buffer& buffer, cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE,
                std::size_t offset = 0, std::size_t size = to_end,
                const Transfer& transfer = {}) const;

    // Rectangles in buffers. `shape` is bytes by rows by slices.

    Event read_rect(const Buffer& buffer, const Rect& in_buffer, HostMemory host,
                    const Rect& in_host, const Extent& shape, const Transfer& transfer = {}) const;
    Event write_rect(const Buffer& buffer, const Rect& in_buffer, ConstHostMemory host,
                     const Rect& in_host, const Extent& shape, const Transfer& transfer = {}) const;
    Event copy_rect(const Buffer& from, const Rect& in_from, const Buffer& to, const Rect& in_to,
                    const Extent& shape, WaitList after = {}) const;

    // Images. `in_host` says where the pixels lie in the host's memory.

    Event read(const Image& image, HostMemory host, const ImageRegion& region = {},
               const Rect& in_host = {}, const Transfer& transfer = {}) const;
    Event write(const Image& image, ConstHostMemory host, const ImageRegion& region = {},
                const Rect& in_host = {}, const Transfer& transfer = {}) const;
    Event copy(const Image& from, const Image& to, const ImageRegion& region = {},
               const Extent& to_origin = {}, WaitList after = {}) const;
    Event copy(const Image& from, const Buffer& to, const ImageRegion& region = {},
               std::size_t to_offset = 0, WaitList after = {}) const;
    Event copy(const Buffer& from, const Image& to, std::size_t from_offset = 0,
               const ImageRegion& region = {}, WaitList after = {}) const;
    /// `colour` is a cl_float4, or for an image of plain integers a cl_int4 or a cl_uint4.
    template <typename Colour>
        requires(sizeof(Colour) == sizeof(cl_float4) && std::is_trivially_copyable_v<Colour>)
    Event fill(const Image& image, const Colour& colour, const ImageRegion& region = {},
               WaitList after = {}) const {
        return fill_image(image, &colour, region, after);
    }
    Mapping map(const Image& image, cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE,
                const ImageRegion& region = {}, const Transfer& transfer = {}) const;

    // Shared virtual memory. Svm::as() gives the spans, and either side of a copy may be the
    // host's.

    Event copy_svm(ConstHostMemory from, HostMemory to, const Transfer& transfer = {}) const;
    Event fill_svm(HostMemory svm, ConstHostMemory pattern, WaitList after = {}) const;
    Event migrate_svm(ConstHostMemory svm, cl_mem_migration_flags flags = 0,
                      WaitList after = {}) const;
    Mapping map(const Svm& svm, cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE,
                const Transfer& transfer = {}) const;

private:
    Event fill_image(const Image& image, const void* colour, const ImageRegion& region,
                     WaitList after) const;
};

}  // namespace anycl
