#include "array/axes.hpp"

#include <algorithm>
#include <utility>

#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl::engine {

Axes normalized_axes(const Axes& axes, std::size_t ndim) {
    Axes normalized = axes;
    for (std::int64_t& axis : normalized)
        axis = static_cast<std::int64_t>(checked_axis(axis, ndim));
    for (const std::int64_t axis : normalized) {
        if (std::ranges::count(normalized, axis) > 1)
            refuse(ErrorKind::value, "axis ", axis, " is named twice");
    }
    return normalized;
}

Axes other_axes(const Axes& axes, std::size_t ndim) {
    Axes others;
    for (std::int64_t axis = 0; std::cmp_less(axis, ndim); ++axis) {
        if (std::ranges::find(axes, axis) == axes.end()) others.push_back(axis);
    }
    return others;
}

Shape lengths_of(const Array& array, const Axes& axes) {
    Shape lengths;
    for (const std::int64_t axis : axes) lengths.push_back(array.shape()[axis]);
    return lengths;
}

Shape with_unit_axes(Shape shape, const Axes& axes) {
    for (const std::int64_t axis : axes) shape[axis] = 1;
    return shape;
}

Dims joined_dims(Dims first, const Dims& second) {
    for (const std::int64_t number : second) first.push_back(number);
    return first;
}

Array with_leading_axes(const Array& array, std::size_t ndim) {
    if (array.ndim() >= ndim) return array;
    return array.slice(std::vector<Index>(ndim - array.ndim(), NewAxis{}));
}

Array slice_along(const Array& array, std::size_t axis, const Index& index) {
    std::vector<Index> indices(axis, Slice{});
    indices.push_back(index);
    return array.slice(indices);
}

}  // namespace anycl::engine
