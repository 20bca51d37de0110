#include "layers/sanitize/guarded_buffer.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace anycl::layers::sanitize {
namespace {

constexpr std::size_t page_size = 4096;

constexpr cl_mem_flags access_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY |
                                      CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY |
                                      CL_MEM_HOST_NO_ACCESS;

/// Each buffer gets its own pattern, or a kernel that copies past two ends would change nothing. As
/// a float it lies between -8 and -512, so that adding or scaling changes it.
cl_uint next_pattern() {
    static constinit std::atomic<cl_uint> count{0};
    const cl_uint number = ++count;
    const auto byte = [number](cl_uint step) { return 2 + (number % 251 * step + 100) % 251; };
    return (0xC1 + number % 3) << 24 | byte(29) << 16 | byte(67) << 8 | byte(113);
}

/// The bytes of a new buffer's two zones. The pattern is aligned in both.
class Zones {
public:
    explicit Zones(const GuardedBuffer& buffer)
        : words_(std::max(buffer.offset, back_words * word_size) / sizeof(cl_uint), buffer.pattern),
          back_start_(buffer.size % word_size) {}

    const char* front() const { return reinterpret_cast<const char*>(words_.data()); }
    const char* back() const { return front() + back_start_; }

private:
    std::vector<cl_uint> words_;
    std::size_t back_start_;
};

void CL_CALLBACK free_block(cl_mem, void* allocation) { std::free(allocation); }

void CL_CALLBACK release_other(cl_mem, void* other) {
    below().clReleaseMemObject(static_cast<cl_mem>(other));
}

}  // namespace

std::optional<GuardedBuffer> GuardedBuffer::as_sub_buffer(const Request& request,
                                                          cl_command_queue queue) {
    const auto& cl = below();
    GuardedBuffer buffer{
        .offset = request.front_size, .size = request.size, .pattern = next_pattern()};
    buffer.whole = cl.clCreateBuffer(request.context,
                                     CL_MEM_READ_WRITE | (request.flags & CL_MEM_ALLOC_HOST_PTR),
                                     buffer.whole_size(), nullptr, nullptr);
    if (!buffer.whole) return std::nullopt;

    const Zones zones(buffer);
    const auto write = [&](std::size_t start, std::size_t length, const void* bytes) {
        return cl.clEnqueueWriteBuffer(queue, buffer.whole, CL_FALSE, start, length, bytes, 0,
                                       nullptr, nullptr) == CL_SUCCESS;
    };
    const bool is_enqueued =
        write(0, buffer.offset, zones.front()) &&
        (!request.contents || write(buffer.offset, buffer.size, request.contents)) &&
        write(buffer.offset + buffer.size, buffer.back_size(), zones.back());
    if (cl.clFinish(queue) == CL_SUCCESS && is_enqueued) {
        const cl_buffer_region region{buffer.offset, buffer.size};
        buffer.middle = cl.clCreateSubBuffer(buffer.whole, request.flags & access_flags,
                                             CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    }
    if (buffer.middle) return buffer;
    cl.clReleaseMemObject(buffer.whole);
    return std::nullopt;
}

std::optional<GuardedBuffer> GuardedBuffer::as_alias(const Request& request) {
    const auto& cl = below();
    GuardedBuffer buffer{.offset = request.front_size,
                         .size = request.size,
                         .pattern = next_pattern(),
                         .is_sub_buffer = false};
    // An aligned allocation would leave gaps that glibc does not use again.
    auto* allocation = static_cast<char*>(std::malloc(buffer.whole_size() + page_size));
    if (!allocation) return std::nullopt;
    char* block = allocation + (page_size - to_word(allocation) % page_size);
    const Zones zones(buffer);
    std::memcpy(block, zones.front(), buffer.offset);
    if (request.contents) std::memcpy(block + buffer.offset, request.contents, buffer.size);
    std::memcpy(block + buffer.offset + buffer.size, zones.back(), buffer.back_size());

    // Commands may use either buffer after its release, so the middle holds the whole, and that the
    // block.
    buffer.whole = cl.clCreateBuffer(request.context, CL_MEM_USE_HOST_PTR, buffer.whole_size(),
                                     block, nullptr);
    if (!buffer.whole) {
        std::free(allocation);
        return std::nullopt;
    }
    cl.clSetMemObjectDestructorCallback(buffer.whole, free_block, allocation);
    buffer.middle =
        cl.clCreateBuffer(request.context, CL_MEM_USE_HOST_PTR | (request.flags & access_flags),
                          buffer.size, block + buffer.offset, nullptr);
    if (!buffer.middle) {
        cl.clReleaseMemObject(buffer.whole);
        return std::nullopt;
    }
    cl.clSetMemObjectDestructorCallback(buffer.middle, release_other, buffer.whole);
    return buffer;
}

void GuardedBuffer::release_whole() const {
    if (is_sub_buffer) below().clReleaseMemObject(whole);
}

}  // namespace anycl::layers::sanitize
