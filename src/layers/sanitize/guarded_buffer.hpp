// A buffer of the program that is secretly the middle of a larger one, whose ends hold a pattern.
#pragma once

#include <optional>

#include "layers/call.hpp"

namespace anycl::layers::sanitize {

/// The check reads words of this size.
inline constexpr std::size_t word_size = 16;
/// This includes the word in which the buffer ends, so that at least 8 KiB follow it.
inline constexpr std::size_t back_words = 8192 / word_size + 1;

struct GuardedBuffer {
    struct Request {
        cl_context context = nullptr;
        cl_mem_flags flags = 0;
        std::size_t front_size = 0;
        std::size_t size = 0;
        const void* contents = nullptr;
    };

    /// These give nothing if the driver refuses. The first waits for writes on `queue`. The second
    /// makes two buffers over one block of host memory, which only a CPU device may use as it is.
    static std::optional<GuardedBuffer> as_sub_buffer(const Request& request,
                                                      cl_command_queue queue);
    static std::optional<GuardedBuffer> as_alias(const Request& request);

    /// The buffer with its zones, which the program never sees.
    cl_mem whole = nullptr;
    /// The program's part of it.
    cl_mem middle = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
    cl_uint pattern = 0;
    bool is_sub_buffer = true;

    std::size_t back_size() const { return back_words * word_size - size % word_size; }
    std::size_t whole_size() const { return offset + size + back_size(); }
    /// Call this once the middle has been released.
    void release_whole() const;
};

}  // namespace anycl::layers::sanitize
