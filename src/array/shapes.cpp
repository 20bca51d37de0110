// Views that add, remove, reorder or reverse axes, and views of diagonals and windows.
#include <algorithm>

#include <anycl/array/shapes.hpp>

#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns a subscript of `count` indices, with `index` at each of `axes` and `:` elsewhere.
std::vector<Index> subscript_with(const Index& index, const Axes& axes, std::size_t count) {
    std::vector<Index> indices(count, Slice{});
    for (const std::int64_t axis : normalized_axes(axes, count)) indices[axis] = index;
    return indices;
}

}  // namespace

Array squeeze(const ArrayArg& array) {
    Axes unit_axes;
    for (const std::int64_t axis : every_axis(array.ndim())) {
        if (array.shape()[axis] == 1) unit_axes.push_back(axis);
    }
    return squeeze(array, unit_axes);
}

Array squeeze(const ArrayArg& array, const Axes& axes) {
    for (const std::int64_t axis : normalized_axes(axes, array.ndim())) {
        if (array.shape()[axis] == 1) continue;
        refuse(ErrorKind::value, "axis ", axis, " of the shape ", array.shape().to_string(),
               " cannot be removed, as its length is not 1");
    }
    return array.slice(subscript_with(0, axes, array.ndim()));
}

Array expand_dims(const ArrayArg& array, const Axes& axes) {
    return array.slice(subscript_with(NewAxis{}, axes, array.ndim() + axes.size()));
}

Array atleast_1d(const ArrayArg& array) { return with_leading_axes(array, 1); }

Array atleast_2d(const ArrayArg& array) { return with_leading_axes(array, 2); }

Array atleast_3d(const ArrayArg& array) {
    return array.ndim() < 3 ? expand_dims(atleast_2d(array), -1) : Array(array);
}

std::vector<Array> broadcast_arrays(const ArrayListArg& arrays) {
    Shape shape;
    for (const Array& array : arrays) shape = broadcast_shapes(shape, array.shape());
    std::vector<Array> views = arrays;
    for (Array& view : views) view = view.broadcast_to(shape);
    return views;
}

Array swapaxes(const ArrayArg& array, std::int64_t first, std::int64_t second) {
    Axes order = every_axis(array.ndim());
    std::swap(order[checked_axis(first, array.ndim())], order[checked_axis(second, array.ndim())]);
    return array.transpose(order);
}

Array moveaxis(const Array& array, const Axes& from, const Axes& to) {
    const Axes moved = normalized_axes(from, array.ndim());
    const Axes targets = normalized_axes(to, array.ndim());
    if (moved.size() != targets.size()) {
        refuse(ErrorKind::value, "the axes ", from.to_string(),
               " need one destination each, but got ", to.to_string());
    }
    const Axes sources = joined_dims(moved, other_axes(moved, array.ndim()));
    const Axes destinations = joined_dims(targets, other_axes(targets, array.ndim()));
    Axes order = sources;
    for (std::size_t i = 0; i < sources.size(); ++i) order[destinations[i]] = sources[i];
    return array.transpose(order);
}

Array flip(const ArrayArg& array) { return flip(array, every_axis(array.ndim())); }

Array flip(const ArrayArg& array, const Axes& axes) {
    return array.slice(subscript_with(Slice{.step = -1}, axes, array.ndim()));
}

Array rot90(const ArrayArg& array, std::int64_t turns, const Axes& axes) {
    if (normalized_axes(axes, array.ndim()).size() != 2)
        refuse(ErrorKind::value, "a rotation takes two axes, but got ", axes.to_string());
    const std::int64_t quarters = (turns % 4 + 4) % 4;
    if (quarters == 0) return array;
    if (quarters == 2) return flip(array, axes);
    return swapaxes(flip(array, axes[quarters == 1 ? 1 : 0]), axes[0], axes[1]);
}

Array diagonal(const ArrayArg& array, std::int64_t offset, std::int64_t row_axis,
               std::int64_t column_axis) {
    const Array matrices = moveaxis(array, {row_axis, column_axis}, {-2, -1});
    const std::size_t rows = array.ndim() - 2;
    const std::size_t columns = rows + 1;
    // The diagonal is the main one of the block that starts at its first element.
    const std::int64_t first_row = -std::clamp<std::int64_t>(offset, -matrices.shape()[rows], 0);
    const Array block =
        matrices.slice({Ellipsis{}, Slice{first_row}, Slice{std::max<std::int64_t>(offset, 0)}});
    Shape shape = block.shape();
    Strides strides = block.strides();
    shape[rows] = std::min(shape[rows], shape[columns]);
    strides[rows] += strides[columns];
    shape.erase(columns);
    strides.erase(columns);
    return block.as_strided(shape, strides);
}

Array sliding_window_view(const ArrayArg& array, const Shape& window,
                          const std::optional<Axes>& axes) {
    const Axes sliding = axes.value_or(every_axis(array.ndim()));
    if (window.size() != sliding.size()) {
        refuse(ErrorKind::value, "the window ", window.to_string(),
               " needs one length for each of the axes ", sliding.to_string());
    }
    Shape shape = array.shape();
    Strides strides = array.strides();
    for (std::size_t i = 0; i < window.size(); ++i) {
        const std::size_t axis = checked_axis(sliding[i], array.ndim());
        if (window[i] < 0 || window[i] > shape[axis]) {
            refuse(ErrorKind::value, "a window of length ", window[i], " does not fit axis ", axis,
                   " of length ", shape[axis]);
        }
        shape[axis] -= window[i] - 1;
        shape.push_back(window[i]);
        strides.push_back(strides[axis]);
    }
    return array.as_strided(shape, strides);
}

}  // namespace anycl
