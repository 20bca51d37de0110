#include "array/deferred/margins.hpp"

#include <algorithm>
#include <vector>

#include "array/deferred/fusion_plan.hpp"
#include "array/expression/lowering.hpp"

namespace anycl::engine {
namespace {

/// Below this size, one launch for the whole base is quicker than several for its margins.
constexpr std::int64_t min_partly_made_bytes = 8 * large_bytes;

/// Returns the same elements of another storage, in which they lie `shift` bytes further on.
Array same_in(Storage& storage, const Array& elements, std::int64_t shift = 0) {
    return {elements.placement(), borrow(storage),           elements.shape(),
            elements.dtype(),     elements.offset() + shift, elements.strides()};
}

/// Returns views of all that lies outside an update's box in its base.
std::vector<Array> margins_of(const PendingOp& update) {
    Storage& base = update.base().storage();
    const DType dtype = update.dtype();
    std::vector<Array> margins;
    const auto add = [&](Shape shape, Strides strides, std::int64_t offset, std::int64_t bytes) {
        if (bytes == 0) return;
        shape.push_back(bytes / dtype.size());
        strides.push_back(dtype.size());
        margins.emplace_back(update.placement, borrow(base), shape, dtype, offset, strides);
    };
    const View& box = update.target;
    const Axes axes = axes_by_stride(box.strides);
    std::int64_t extent = dtype.size();
    for (std::size_t level = 0; level < axes.size(); ++level) {
        // There is a gap between each two neighbours along this axis, all along the outer axes.
        Shape shape;
        Strides strides;
        for (std::size_t outer = axes.size(); outer-- > level;) {
            shape.push_back(update.shape[axes[outer]] - (outer == level ? 1 : 0));
            strides.push_back(box.strides[axes[outer]]);
        }
        add(shape, strides, box.offset + extent, strides.back() - extent);
        extent += shape.back() * strides.back();
    }
    add({}, {}, 0, box.offset);
    add({}, {}, box.offset + extent, base.size() - box.offset - extent);
    return margins;
}

}  // namespace

bool is_large_box(const PendingOp& update) {
    const std::int64_t item_size = update.dtype().size();
    const std::int64_t bytes = update.result->size();
    const View& box = update.target;
    const auto is_whole = [&](std::int64_t distance) { return distance % item_size == 0; };
    return bytes >= large_bytes && update.shape.product() * item_size >= bytes / 4 * 3 &&
           box.is_nested(update.shape, item_size) && is_whole(bytes) && is_whole(box.offset) &&
           std::ranges::all_of(box.strides, is_whole);
}

void copy_margins(const PendingOp& update) {
    for (const Array& margin : margins_of(update))
        launch_move(margin, same_in(*update.result, margin), update.placement);
}

bool needs_only_margins(const PendingOp& update) {
    const Storage& base = update.base().storage();
    const PendingOp* move = update.base().producer();
    if (!move || move->kind != PendingOp::Kind::map || !move->is_move() || move->is_launching ||
        base.size() < min_partly_made_bytes || base.pending().reader_count > 1)
        return false;
    const auto is_plain_source = [&](const PendingInput& input) {
        // A copy of a pending map is better fused with it.
        const PendingOp* producer = input.producer();
        return input.view.strides == move->target.strides && input.view.shifts.empty() &&
               (!producer || producer->kind != PendingOp::Kind::map);
    };
    return move->dtype() == update.dtype() && &move->stream() == &update.stream() &&
           std::ranges::all_of(move->inputs(), is_plain_source) && is_large_box(update);
}

void launch_margins_of_base(const PendingOp& update) {
    Storage& base = update.base().storage();
    PendingOp& move = *base.pending().producer;
    move.is_launching = true;
    try {
        if (!base.has_memory()) base.allocate_memory(update.stream());
        for (const Array& margin : margins_of(update)) {
            if (move.inputs().empty()) {
                launch_move(move.scalars[0], margin, update.placement);
            } else {
                const PendingInput& source = move.inputs()[0];
                launch_move(same_in(source.storage(), margin, source.view.offset), margin,
                            update.placement);
            }
        }
    } catch (...) {
        move.is_launching = false;
        throw;
    }
    base.pending().producer.reset();
}

}  // namespace anycl::engine
