#include "array/deferred/index_map.hpp"

#include <algorithm>

namespace anycl::engine {

std::optional<IndexMap> IndexMap::of(const Shape& shape, const View& view, const PendingOp& op) {
    IndexMap map(shape, view);
    map.merge_axes(op);
    if (!map.solve(op) || !map.keeps_shifts(op)) return std::nullopt;
    return map;
}

void IndexMap::merge_axes(const PendingOp& op) {
    for (const std::int64_t position : axes_by_stride(op.target.strides)) {
        const auto axis = static_cast<std::size_t>(position);
        Dimension* inner = dimensions_.size() == 0 ? nullptr : dimensions_.end() - 1;
        const auto continues_inner = [&](const PendingInput& input) {
            const View& view = input.view;
            return view.strides[axis] == view.strides[inner->axis] * inner->length &&
                   view.shift_along(axis) == 0 && view.shift_along(inner->axis) == 0;
        };
        if (inner && std::ranges::all_of(op.inputs(), continues_inner)) {
            inner->length *= op.shape[axis];
        } else {
            dimensions_.push_back({axis, op.shape[axis]});
        }
    }
}

/// The result covers its storage, so each offset belongs to one index. A map that gives the view's
/// offsets, and stays inside the op's shape, is therefore the right one.
bool IndexMap::solve(const PendingOp& op) {
    const auto stride_of = [&](std::size_t dimension) {
        return op.target.strides[dimensions_[dimension].axis];
    };
    std::int64_t offset = view_->offset;
    for (std::size_t dimension = dimensions_.size(); dimension-- > 0;) {
        dimensions_[dimension].start = offset / stride_of(dimension);
        offset %= stride_of(dimension);
    }
    if (offset != 0) return false;

    for (const std::int64_t stride : view_->strides) {
        std::size_t dimension = dimensions_.size();
        while (dimension > 0 && stride % stride_of(dimension - 1) != 0) --dimension;
        if (stride != 0 && dimension == 0) return false;
        dimension_of_.push_back(stride == 0 ? 0 : dimension - 1);
        steps_.push_back(stride == 0 ? 0 : stride / stride_of(dimension - 1));
    }

    for (std::size_t dimension = 0; dimension < dimensions_.size(); ++dimension) {
        std::int64_t lowest = dimensions_[dimension].start;
        std::int64_t highest = lowest;
        for (std::size_t axis = 0; axis < steps_.size(); ++axis) {
            if (dimension_of_[axis] == dimension)
                (steps_[axis] < 0 ? lowest : highest) += steps_[axis] * ((*shape_)[axis] - 1);
        }
        if (lowest < 0 || highest >= dimensions_[dimension].length) return false;
    }
    return true;
}

/// A shift stays circular only if one axis of the view runs through the whole of its dimension.
bool IndexMap::keeps_shifts(const PendingOp& op) const {
    for (std::size_t dimension = 0; dimension < dimensions_.size(); ++dimension) {
        const auto& [op_axis, length, start] = dimensions_[dimension];
        bool is_whole = false;
        for (std::size_t axis = 0; axis < steps_.size(); ++axis) {
            is_whole |=
                dimension_of_[axis] == dimension && steps_[axis] == 1 && (*shape_)[axis] == length;
        }
        for (const PendingInput& input : op.inputs()) {
            if (!is_whole && input.view.shift_along(op_axis) != 0) return false;
        }
    }
    return true;
}

View IndexMap::apply(const View& input) const {
    View result;
    result.offset = input.offset;
    for (const Dimension& dimension : dimensions_)
        result.offset += dimension.start * input.strides[dimension.axis];
    const auto op_axis = [&](std::size_t axis) { return dimensions_[dimension_of_[axis]].axis; };
    for (std::size_t axis = 0; axis < steps_.size(); ++axis)
        result.strides.push_back(steps_[axis] == 0 ? 0
                                                   : steps_[axis] * input.strides[op_axis(axis)]);
    for (std::size_t axis = 0; axis < steps_.size(); ++axis) {
        if (steps_[axis] == 0) continue;
        result.shift(axis, view_->shift_along(axis) + input.shift_along(op_axis(axis)),
                     (*shape_)[axis]);
    }
    return result;
}

}  // namespace anycl::engine
