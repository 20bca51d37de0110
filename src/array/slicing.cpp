// Basic indexing, which gives views and needs no device.
#include "array/slicing.hpp"

#include "array/errors.hpp"

namespace anycl {

using namespace engine;

Slice::Range Slice::in(std::int64_t size) const {
    if (step == 0) refuse(ErrorKind::value, "the step of a slice must not be zero");
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = step > 0 ? size : size - 1;
    const auto resolve = [&](std::optional<std::int64_t> bound, std::int64_t fallback) {
        return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : fallback;
    };
    const std::int64_t first = resolve(start, step > 0 ? lowest : highest);
    const std::int64_t span = resolve(stop, step > 0 ? highest : lowest) - first;
    if (step == 1) return {first, 1, std::max<std::int64_t>(span, 0)};
    if (span == 0 || (span > 0) != (step > 0)) return {first, 1, 0};
    const std::int64_t count = (span - (step > 0 ? 1 : -1)) / step + 1;
    // A step beyond the size would overflow a stride.
    return {first, count == 1 ? std::clamp(step, -size, size) : step, count};
}

std::size_t engine::axes_taken(const Index& index) {
    if (const auto* array = index.as<const Array*>())
        return (*array)->dtype() == DType::boolean ? (*array)->ndim() : 1;
    return index.as<Ellipsis>() || index.as<NewAxis>() ? 0 : 1;
}

void engine::refuse_position(std::string_view position, std::size_t axis, std::int64_t size) {
    refuse(ErrorKind::index, "index ", position, " is out of bounds for axis ", axis, " with size ",
           size);
}

std::size_t engine::axes_left(const Array& array, std::span<const Index> indices) {
    std::size_t taken = 0;
    std::size_t ellipses = 0;
    for (const Index& index : indices) {
        taken += axes_taken(index);
        ellipses += index.as<Ellipsis>() ? 1 : 0;
    }
    if (ellipses > 1) refuse(ErrorKind::index, "an index can have only one ellipsis");
    if (taken > array.ndim()) {
        refuse(ErrorKind::index, "too many indices: the array has ",
               text::counted(array.ndim(), "dimension"), ", but ", taken, " were indexed");
    }
    return array.ndim() - taken;
}

Array Array::slice(std::span<const Index> indices) const {
    const std::size_t left = axes_left(*this, indices);
    Shape shape;
    Strides strides;
    std::int64_t shift = 0;
    std::size_t axis = 0;
    const auto keep_until = [&](std::size_t end) {
        for (; axis < end; ++axis) {
            shape.push_back(shape_[axis]);
            strides.push_back(strides_[axis]);
        }
    };
    for (const Index& index : indices) {
        if (const auto* slice = index.as<Slice>()) {
            const auto [start, step, count] = slice->in(shape_[axis]);
            shape.push_back(count);
            strides.push_back(strides_[axis] * step);
            shift += start * strides_[axis++];
        } else if (const auto* position = index.as<std::int64_t>()) {
            const std::int64_t size = shape_[axis];
            if (*position < -size || *position >= size)
                refuse_position(std::to_string(*position), axis, size);
            shift += (*position < 0 ? *position + size : *position) * strides_[axis++];
        } else if (index.as<NewAxis>()) {
            shape.push_back(1);
            strides.push_back(0);
        } else if (index.as<Ellipsis>()) {
            keep_until(axis + left);
        } else {
            refuse(ErrorKind::index,
                   "slice() returns a view, so it cannot take an array as an index");
        }
    }
    keep_until(ndim());
    return unchecked_view(shape, strides, shift);
}

Array Array::slice(const Index& index) const { return slice(std::span(&index, 1)); }

Array Array::slice(std::initializer_list<Index> indices) const {
    return slice(std::span(indices.begin(), indices.size()));
}

}  // namespace anycl
