// The geometry of rect copies.
#pragma once

#include <cstddef>

namespace anycl::dispatch::emulation {

/// Rows of equal width in linear memory. Their offsets rise, and no two of them overlap.
struct Box {
    std::size_t start = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t depth = 0;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;

    /// Makes a box from the arguments of a rect call. Fails with CL_INVALID_VALUE if they break the
    /// call's rules, overflow, or reach past `limit` bytes.
    static Box checked(const std::size_t* origin, const std::size_t* region, std::size_t row_pitch,
                       std::size_t slice_pitch, std::size_t limit);

    std::size_t rows() const { return height * depth; }
    std::size_t offset(std::size_t row) const {
        return start + row / height * slice_pitch + row % height * row_pitch;
    }
    std::size_t end() const { return offset(rows() - 1) + width; }
};

/// Merges the rows that are contiguous in both boxes, which must have the same shape.
void join_rows(Box& left, Box& right);

/// Returns whether any byte lies in both boxes.
bool overlap(const Box& left, const Box& right);

}  // namespace anycl::dispatch::emulation
