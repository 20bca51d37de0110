#include "array/layout.hpp"

#include <cstdlib>
#include <limits>
#include <numeric>

#include "array/errors.hpp"
#include "array/memory/storage.hpp"

namespace anycl {

using engine::ErrorKind;

std::string Dims::to_string() const {
    std::vector<std::string> numbers;
    for (const std::int64_t value : *this) numbers.push_back(std::to_string(value));
    return text::concat('(', text::join(numbers, ", "), size_ == 1 ? ",)" : ")");
}

void Dims::refuse_more() {
    engine::refuse(ErrorKind::value, "an array has at most ", capacity, " dimensions");
}

Shape broadcast_shapes(const Shape& first, const Shape& second) {
    const bool first_is_longer = first.size() >= second.size();
    Shape shape = first_is_longer ? first : second;
    const Shape& shorter = first_is_longer ? second : first;
    for (std::size_t i = 0; i < shorter.size(); ++i) {
        std::int64_t& size = shape[shape.size() - shorter.size() + i];
        if (size == 1) size = shorter[i];
        if (shorter[i] == 1 || shorter[i] == size) continue;
        engine::refuse(ErrorKind::value, "the shapes ", first.to_string(), " and ",
                       second.to_string(), " cannot be broadcast together");
    }
    return shape;
}

namespace engine {

std::int64_t checked_size(const Shape& shape, DType dtype) {
    // A floating-point estimate is enough, because no device comes near the limit.
    auto bytes = static_cast<double>(std::max<std::int64_t>(dtype.size(), 1));
    for (const std::int64_t size : shape) {
        if (size < 0)
            refuse(ErrorKind::value, "the shape ", shape.to_string(), " has a negative size");
        bytes *= static_cast<double>(std::max<std::int64_t>(size, 1));
    }
    if (bytes > 0x1p62)
        refuse(ErrorKind::value, "an array of the shape ", shape.to_string(), " is too big");
    return shape.product();
}

std::size_t checked_axis(std::int64_t axis, std::size_t ndim) {
    const auto count = static_cast<std::int64_t>(ndim);
    if (axis < -count || axis >= count) {
        refuse(ErrorKind::axis, "axis ", axis, " is out of bounds for an array of ",
               text::counted(ndim, "dimension"));
    }
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

Strides contiguous_strides(const Shape& shape, std::int64_t item_size, Order order) {
    Strides strides = shape;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t axis = order == Order::c ? shape.size() - 1 - i : i;
        strides[axis] = item_size;
        item_size *= std::max<std::int64_t>(shape[axis], 1);
    }
    return strides;
}

Strides strides_like(const Shape& shape, std::int64_t item_size, const Strides& model) {
    Axes axes = shape;
    std::iota(axes.begin(), axes.end(), 0);
    // A dimension that is broadcast, or has one element, keeps its position.
    const auto counts = [&](std::int64_t axis) { return shape[axis] > 1 && model[axis] != 0; };
    for (std::size_t i = 0; i < axes.size(); ++i) {
        for (std::size_t j = i + 1; j < axes.size() && counts(axes[i]); ++j) {
            if (counts(axes[j]) && std::abs(model[axes[j]]) > std::abs(model[axes[i]]))
                std::swap(axes[i], axes[j]);
        }
    }
    Strides strides = shape;
    for (std::size_t i = axes.size(); i-- > 0;) {
        strides[axes[i]] = item_size;
        item_size *= std::max<std::int64_t>(shape[axes[i]], 1);
    }
    return strides;
}

std::optional<Strides> strides_for_reshape(const Array& array, const Shape& shape) {
    if (array.is_contiguous()) return contiguous_strides(shape, array.dtype().size());
    // Starting at the last dimension, the new dimensions are cut out of runs of evenly spaced
    // elements.
    Strides strides = shape;
    std::size_t old_axis = array.ndim();
    std::int64_t run = 1;
    std::int64_t stride = array.dtype().size();
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        while (run % shape[axis] != 0) {
            const std::int64_t size = array.shape()[--old_axis];
            if (size == 1) continue;
            if (run == 1) stride = array.strides()[old_axis];
            if (array.strides()[old_axis] != run * stride) return std::nullopt;
            run *= size;
        }
        strides[axis] = stride;
        stride *= shape[axis];
        run /= shape[axis];
    }
    return strides;
}

ByteRange byte_range_of(const Array& array) {
    if (array.size() == 0) return {};
    return byte_range_of(array.shape(), array.strides(), array.offset(), array.dtype().size());
}

ByteRange byte_range_of(const Shape& shape, const Strides& strides, std::int64_t offset,
                        std::int64_t item_size) {
    ByteRange range{offset, offset + item_size};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::int64_t span = (shape[axis] - 1) * strides[axis];
        (span < 0 ? range.first : range.end) += span;
    }
    return range;
}

bool may_overlap(const Array& first, const Array& second) {
    if (!first.storage()->shares_addresses(*second.storage())) return false;
    const ByteRange one = byte_range_of(first);
    const ByteRange other = byte_range_of(second);
    const std::int64_t shift = second.storage()->origin() - first.storage()->origin();
    return one.first < other.end + shift && other.first + shift < one.end;
}

bool is_same_view(const Array& first, const Array& second) {
    const auto start = [](const Array& array) {
        return array.storage()->origin() + array.offset();
    };
    return start(first) == start(second) && first.dtype().size() == second.dtype().size() &&
           first.shape() == second.shape() && first.strides() == second.strides();
}

}  // namespace engine
}  // namespace anycl
