// Joining, splitting, tiling and shifting arrays.
#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>

#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/expression/evaluation.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

std::vector<Array> each_with_leading_axes(std::vector<Array> arrays, std::size_t ndim) {
    for (Array& array : arrays) array = with_leading_axes(array, ndim);
    return arrays;
}

Order joined_order(const std::vector<Array>& arrays) {
    const bool is_fortran = std::ranges::all_of(arrays, [](const Array& array) {
        return array.is_contiguous(Order::fortran) && !array.is_contiguous();
    });
    return is_fortran ? Order::fortran : Order::c;
}

Array roll_along(const Array& array, std::int64_t shift, std::int64_t axis) {
    const std::size_t along = checked_axis(axis, array.ndim());
    const std::int64_t size = array.shape()[along];
    const std::int64_t cut = size == 0 ? 0 : (size - shift % size) % size;
    Dims shifts = Dims::filled(array.ndim(), 0);
    shifts[along] = cut;
    // The result has the order that joining its two parts would give it.
    const Order order = joined_order(
        {slice_along(array, along, Slice{cut}), slice_along(array, along, Slice{0, cut})});
    return shifted_copy(array, shifts, order);
}

/// Joins what diff() takes as `prepend` and `append` to the array.
Array with_ends(const Array& array, std::size_t axis, const std::optional<Array>& first,
                const std::optional<Array>& last) {
    if (!first && !last) return array;
    Shape slice_shape = array.shape();
    slice_shape[axis] = 1;
    std::vector<Array> parts;
    for (const std::optional<Array>& part : {first, std::optional(array), last}) {
        if (part) parts.push_back(part->ndim() == 0 ? part->broadcast_to(slice_shape) : *part);
    }
    return concatenate(parts, static_cast<std::int64_t>(axis));
}

}  // namespace

Array concatenate(const std::vector<Array>& arrays, std::int64_t axis) {
    if (arrays.empty()) refuse(ErrorKind::value, "there must be at least one array to join");
    if (arrays[0].ndim() == 0) refuse(ErrorKind::value, "0-d arrays cannot be joined");
    const std::size_t along = checked_axis(axis, arrays[0].ndim());
    Shape shape = arrays[0].shape();
    shape[along] = 0;
    for (const Array& array : arrays) {
        Shape others = array.shape();
        if (others.size() == shape.size()) others[along] = shape[along];
        if (others != shape) {
            refuse(ErrorKind::value, "the shapes ", arrays[0].shape().to_string(), " and ",
                   array.shape().to_string(), " differ along an axis other than ", along);
        }
        shape[along] += array.shape()[along];
    }

    const std::vector<Operand> operands(arrays.begin(), arrays.end());
    const Placement& placement = placement_of(operands);
    const DType dtype = result_type(std::vector<OperandType>(operands.begin(), operands.end()));
    Array result(placement, shape, stream_of(placement).device_state().demote_if_unsupported(dtype),
                 joined_order(arrays));
    std::int64_t start = 0;
    for (const Array& array : arrays) {
        slice_along(result, along, Slice{start, start + array.shape()[along]}).assign(array);
        start += array.shape()[along];
    }
    return result;
}

Array stack(const std::vector<Array>& arrays, std::int64_t axis) {
    std::vector<Array> layers;
    for (const Array& array : arrays) {
        if (array.shape() != arrays[0].shape()) {
            refuse(ErrorKind::value, "stacked arrays must have one shape, but got ",
                   arrays[0].shape().to_string(), " and ", array.shape().to_string());
        }
        layers.push_back(expand_dims(array, axis));
    }
    return concatenate(layers, axis);
}

Array vstack(const ArrayListArg& arrays) {
    return concatenate(each_with_leading_axes(arrays, 2), 0);
}

Array hstack(const ArrayListArg& arrays) {
    const bool are_vectors = arrays.empty() || arrays[0].ndim() < 2;
    return concatenate(each_with_leading_axes(arrays, 1), are_vectors ? 0 : 1);
}

Array dstack(const ArrayListArg& arrays) {
    std::vector<Array> layers = arrays;
    for (Array& layer : layers) layer = atleast_3d(layer);
    return concatenate(layers, 2);
}

Array column_stack(const ArrayListArg& arrays) {
    std::vector<Array> columns = arrays;
    for (Array& column : columns) {
        if (column.ndim() < 2) column = column.reshape({column.size(), 1});
    }
    return concatenate(columns, 1);
}

Array append(const ArrayArg& array, const Array& values, std::optional<std::int64_t> axis) {
    return axis ? concatenate({array, values}, *axis)
                : concatenate({array.ravel(), values.ravel()});
}

std::vector<Array> split(const ArrayArg& array, const std::vector<std::int64_t>& positions,
                         std::int64_t axis) {
    const std::size_t along = checked_axis(axis, array.ndim());
    std::vector<Array> parts;
    std::int64_t start = 0;
    for (const std::int64_t stop : positions) {
        parts.push_back(slice_along(array, along, Slice{start, stop}));
        start = stop;
    }
    parts.push_back(slice_along(array, along, Slice{start}));
    return parts;
}

std::vector<Array> split(const ArrayArg& array, std::int64_t sections, std::int64_t axis) {
    const std::int64_t length = array.shape()[checked_axis(axis, array.ndim())];
    if (sections > 0 && length % sections != 0) {
        refuse(ErrorKind::value, "an axis of length ", length, " cannot be split into ", sections,
               " equal sections");
    }
    return array_split(array, sections, axis);
}

std::vector<Array> array_split(const ArrayArg& array, std::int64_t sections, std::int64_t axis) {
    const std::int64_t length = array.shape()[checked_axis(axis, array.ndim())];
    if (sections < 1)
        refuse(ErrorKind::value, "there must be at least one section, but got ", sections);
    std::vector<std::int64_t> positions;
    for (std::int64_t i = 1; i < sections; ++i)
        positions.push_back(i * (length / sections) + std::min(i, length % sections));
    return split(array, positions, axis);
}

Array tile(const ArrayArg& array, const Dims& counts) {
    Array result = with_leading_axes(array, counts.size());
    // One axis at a time needs only one extra dimension, of which an array has few.
    for (std::size_t axis = 0; axis < result.ndim(); ++axis) {
        const std::size_t from_end = result.ndim() - axis;
        const std::int64_t count = from_end > counts.size() ? 1 : counts[counts.size() - from_end];
        Shape shape = result.shape();
        shape.insert(axis, count);
        const Array copies = slice_along(result, axis, NewAxis{}).broadcast_to(shape);
        shape.erase(axis);
        shape[axis] *= count;
        result = copies.reshape(shape);
    }
    return may_overlap(result, array) ? result.copy(Order::c) : result;
}

Array resize(const ArrayArg& array, const Shape& shape) {
    if (array.size() == 0) return zeros(array.placement(), shape, array.dtype());
    const Array flat = array.ravel();
    const std::int64_t size = checked_size(shape, array.dtype());
    if (size <= flat.size()) return flat.slice(Slice{0, size}).copy().reshape(shape);
    const Array result(array.placement(), size, array.dtype());
    const std::int64_t rest = size % flat.size();
    result.slice(Slice{0, size - rest}).reshape({-1, flat.size()}).assign(flat);
    result.slice(Slice{size - rest}).assign(flat.slice(Slice{0, rest}));
    return result.reshape(shape);
}

Array roll(const Array& array, const Dims& shifts, const Axes& axes) {
    if (shifts.size() != axes.size() && shifts.size() != 1 && axes.size() != 1) {
        refuse(ErrorKind::value, "the shifts ", shifts.to_string(), " do not match the axes ",
               axes.to_string());
    }
    if (shifts.empty() || axes.empty()) return array.copy();
    Array result = array;
    for (std::size_t i = 0; i < std::max(shifts.size(), axes.size()); ++i)
        result = roll_along(result, shifts[i % shifts.size()], axes[i % axes.size()]);
    return result;
}

Array roll(const Array& array, std::int64_t shift) {
    return roll_along(array.ravel(), shift, 0).reshape(array.shape());
}

Array diff(const Array& array, std::int64_t times, std::int64_t axis,
           const std::optional<Array>& prepend, const std::optional<Array>& append) {
    if (times < 0) refuse(ErrorKind::value, "the order of a difference must not be negative");
    if (times == 0) return array;
    if (array.ndim() == 0) refuse(ErrorKind::value, "a difference needs at least one dimension");
    const std::size_t along = checked_axis(axis, array.ndim());
    Array result = with_ends(array, along, prepend, append);
    do {
        const Array later = slice_along(result, along, Slice{1});
        const Array earlier = slice_along(result, along, Slice{0, -1});
        result = result.dtype() == DType::boolean ? later != earlier : later - earlier;
    } while (--times > 0 && result.shape()[along] > 0);
    return result;
}

}  // namespace anycl
