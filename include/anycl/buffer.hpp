// Memory on the host and on a device.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include <anycl/context.hpp>

namespace anycl {

/// A view of host memory: a vector, array or span of plain values, or a pointer and a byte count.
template <typename Void>
class BasicHostMemory {
public:
    BasicHostMemory(Void* data, std::size_t size) : data_(data), size_(size) {}

    template <typename Values, typename Element = std::remove_pointer_t<
                                   decltype(std::data(std::declval<Values&>()))>>
        requires std::is_trivially_copyable_v<Element> && std::is_convertible_v<Element*, Void*>
    BasicHostMemory(Values&& values)
        : data_(std::data(values)), size_(std::size(values) * sizeof(Element)) {}

    Void* data() const { return data_; }
    /// Returns the size in bytes.
    std::size_t size() const { return size_; }

private:
    Void* data_;
    std::size_t size_;
};

using HostMemory = BasicHostMemory<void>;
using ConstHostMemory = BasicHostMemory<const void>;

/// A memory object, which is a buffer or an image.
class Memory : public Handle<cl_mem, detail::Subject::memory> {
public:
    using Handle::Handle;

    /// Returns the size in bytes.
    std::size_t size() const { return info<CL_MEM_SIZE>(); }
    Context context() const { return {info<CL_MEM_CONTEXT>(), Ownership::retain}; }
};

class Buffer : public Memory {
public:
    using Memory::Memory;
    /// Creates a buffer of `size` bytes with undefined content.
    Buffer(const Context& context, std::size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE);
    /// Creates a buffer that holds a copy of `content`. With CL_MEM_USE_HOST_PTR the buffer lives
    /// in `content` instead, which must then outlast it.
    Buffer(const Context& context, ConstHostMemory content, cl_mem_flags flags = CL_MEM_READ_WRITE);

    /// Returns a view of `size` bytes from `offset`, which must be a multiple of the device's
    /// alignment. Without `flags`, the view has this buffer's flags.
    Buffer sub_buffer(std::size_t offset, std::size_t size, cl_mem_flags flags = 0) const;
};

}  // namespace anycl
