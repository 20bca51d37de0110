#pragma once

#include <anycl/queue.hpp>

namespace anycl::runtime {

/// Returns `size`, with `to_end` resolved. Throws unless the bytes lie within the buffer: drivers
/// check that too, but some overflow in doing so, and none says what the sizes were.
std::size_t size_within(const char* call, const Buffer& buffer, std::size_t offset,
                        std::size_t size);

/// Throws unless a fill can repeat `pattern` bytes over `size` bytes from `offset`.
void check_pattern(const char* call, std::size_t pattern, std::size_t offset, std::size_t size);

/// Stands in for a transfer of no bytes, which some drivers refuse.
inline Event transfer_nothing(const Queue& queue, const Transfer& transfer) {
    Event event = queue.marker(transfer.after);
    if (transfer.blocking) event.wait();
    return event;
}

}  // namespace anycl::runtime
