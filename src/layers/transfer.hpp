// The bytes that a read, write, copy, fill or map touches, for any of their many functions.
#pragma once

#include "layers/call.hpp"

namespace anycl::layers {

/// A range of bytes. In an image they count as if its rows had no padding.
struct Extent {
    enum class Coverage {
        all,
        /// The rows of a rectangle, of which the first starts at `begin`.
        rows,
        /// Some of the bytes, as a kernel chooses.
        unknown,
    };

    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Coverage coverage = Coverage::all;

    bool intersects(const Extent& other) const { return begin < other.end && other.begin < end; }
    bool spans(const Extent& other) const { return begin <= other.begin && other.end <= end; }
    Extent shifted(std::uint64_t by) const { return {begin + by, end + by, coverage}; }
};

struct TransferSide {
    /// The memory object, or null for host memory, whose extent holds addresses.
    cl_mem memory = nullptr;
    Extent extent;
};

struct Transfer {
    std::optional<TransferSide> source;
    std::optional<TransferSide> target;
    std::uint64_t bytes = 0;
};

/// The call's pointers and memory objects must be valid.
Transfer transfer_in(const Call& call);

bool is_image(cl_mem memory);
/// Returns the width, height and depth in pixels. The layers of an array count as the next axis.
std::array<std::uint64_t, 3> shape_of_image(cl_mem image);
/// Returns the end of the extent of a whole buffer or image.
std::uint64_t packed_size_of(cl_mem memory);

}  // namespace anycl::layers
