#include "array/deferred/margins.hpp"

#include <algorithm>

#include "array/deferred/fusion_plan.hpp"
#include "array/expression/lowering.hpp"

namespace anycl::engine {
namespace {

/// Below this size, one launch for the whole base is quicker than several for its margins.
constexpr std::int64_t min_partly_made_bytes = 8 * large_bytes;

/// Sets the margins of `target` to a scalar, or to those of a storage whose elements start at
/// `source_offset`.
void write_margins(const PendingOp& update, Storage& target, const Scalar* scalar, Storage* source,
                   std::int64_t source_offset) {
    const DType dtype = update.dtype();
    const auto write = [&](Shape shape, Strides strides, std::int64_t offset, std::int64_t bytes) {
        if (bytes == 0) return;
        shape.push_back(bytes / dtype.size());
        strides.push_back(dtype.size());
        const auto margin_of = [&](Storage& storage, std::int64_t start) {
            return Array(update.placement, borrow(storage), shape, dtype, start + offset, strides);
        };
        launch_move(scalar ? KernelArg(*scalar) : KernelArg(margin_of(*source, source_offset)),
                    margin_of(target, 0), update.placement);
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
        write(shape, strides, box.offset + extent, strides.back() - extent);
        extent += shape.back() * strides.back();
    }
    write({}, {}, 0, box.offset);
    write({}, {}, box.offset + extent, target.size() - box.offset - extent);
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
    write_margins(update, *update.result, nullptr, &update.base().storage(), 0);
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
        if (move.inputs().empty()) {
            write_margins(update, base, &move.scalars[0], nullptr, 0);
        } else {
            const PendingInput& source = move.inputs()[0];
            write_margins(update, base, nullptr, &source.storage(), source.view.offset);
        }
    } catch (...) {
        move.is_launching = false;
        throw;
    }
    base.pending().producer.reset();
}

}  // namespace anycl::engine
