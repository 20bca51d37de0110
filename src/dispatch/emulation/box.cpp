#include "dispatch/emulation/box.hpp"

#include <cstdint>

#include "dispatch/emulation/call.hpp"

namespace anycl::dispatch::emulation {
namespace {

/// Returns `base + count * pitch`, and fails with CL_INVALID_VALUE if that overflows.
std::size_t advance(std::size_t base, std::size_t count, std::size_t pitch) {
    require(count <= (SIZE_MAX - base) / pitch, CL_INVALID_VALUE);
    return base + count * pitch;
}

bool has_adjacent_rows(const Box& box) { return box.height == 1 || box.row_pitch == box.width; }

/// Each slice becomes one row.
void flatten(Box& box) {
    box.width *= box.height;
    box.height = box.depth;
    box.row_pitch = box.slice_pitch;
    box.depth = 1;
}

}  // namespace

Box Box::checked(const std::size_t* origin, const std::size_t* region, std::size_t row_pitch,
                 std::size_t slice_pitch, std::size_t limit) {
    require(origin && region && region[0] && region[1] && region[2], CL_INVALID_VALUE);
    Box box{0, region[0], region[1], region[2], row_pitch ? row_pitch : region[0]};
    const std::size_t slice_size = advance(0, box.height, box.row_pitch);
    box.slice_pitch = slice_pitch ? slice_pitch : slice_size;
    require(box.row_pitch >= box.width && box.slice_pitch >= slice_size &&
                box.slice_pitch % box.row_pitch == 0,
            CL_INVALID_VALUE);

    box.start = advance(advance(origin[0], origin[1], box.row_pitch), origin[2], box.slice_pitch);
    const std::size_t last_slice = advance(box.start, box.depth - 1, box.slice_pitch);
    const std::size_t last_row = advance(last_slice, box.height - 1, box.row_pitch);
    require(advance(last_row, box.width, 1) <= limit, CL_INVALID_VALUE);
    return box;
}

void join_rows(Box& left, Box& right) {
    while (left.rows() > 1 && has_adjacent_rows(left) && has_adjacent_rows(right)) {
        flatten(left);
        flatten(right);
    }
}

bool overlap(const Box& left, const Box& right) {
    std::size_t left_row = 0;
    std::size_t right_row = 0;
    while (left_row < left.rows() && right_row < right.rows()) {
        if (left.offset(left_row) + left.width <= right.offset(right_row)) {
            ++left_row;
        } else if (right.offset(right_row) + right.width <= left.offset(left_row)) {
            ++right_row;
        } else {
            return true;
        }
    }
    return false;
}

}  // namespace anycl::dispatch::emulation
