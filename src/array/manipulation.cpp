#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// The elements from `start` up to `stop` along one axis.
Array part_of(const Array& array, std::size_t axis, std::int64_t start, std::int64_t stop) {
    std::vector<Index> indices(axis, Slice{});
    indices.emplace_back(Slice{start, stop});
    return array.slice(indices);
}

}  // namespace

Array moveaxis(const Array& array, std::int64_t from, std::int64_t to) {
    Axes axes;
    while (axes.size() < array.ndim()) axes.push_back(std::ssize(axes));
    const std::size_t moved = checked_axis(from, array.ndim());
    axes.erase(moved);
    axes.insert(checked_axis(to, array.ndim()), static_cast<std::int64_t>(moved));
    return array.transpose(axes);
}

Array concatenate(const std::vector<Array>& arrays, std::int64_t axis) {
    if (arrays.empty()) refuse(ErrorKind::value, "there must be at least one array to join");
    if (arrays[0].ndim() == 0)
        refuse(ErrorKind::value, "arrays without dimensions cannot be joined");
    const std::size_t along = checked_axis(axis, arrays[0].ndim());
    Shape shape = arrays[0].shape();
    shape[along] = 0;
    for (const Array& array : arrays) {
        Shape others = array.shape();
        if (others.size() == shape.size()) others[along] = shape[along];
        if (others != shape) {
            refuse(ErrorKind::value, "the shapes ", arrays[0].shape().to_string(), " and ",
                   array.shape().to_string(), " differ along another axis than ", along);
        }
        shape[along] += array.shape()[along];
    }

    const std::vector<Operand> operands(arrays.begin(), arrays.end());
    const Placement& placement = placement_of(operands);
    const DType dtype = result_type(std::vector<OperandType>(operands.begin(), operands.end()));
    const bool is_fortran = std::ranges::all_of(arrays, [](const Array& array) {
        return array.is_contiguous(Order::fortran) && !array.is_contiguous();
    });
    Array result(placement, shape, stream_of(placement).device_state().demote_if_unsupported(dtype),
                 is_fortran ? Order::fortran : Order::c);
    std::int64_t start = 0;
    for (const Array& array : arrays) {
        part_of(result, along, start, start + array.shape()[along]).assign(array);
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
        layers.push_back(moveaxis(array.slice(NewAxis{}), 0, axis));
    }
    return concatenate(layers, axis);
}

Array roll(const Array& array, std::int64_t shift, std::int64_t axis) {
    const std::size_t along = checked_axis(axis, array.ndim());
    const std::int64_t size = array.shape()[along];
    const std::int64_t cut = size == 0 ? 0 : (size - shift % size) % size;
    return concatenate({part_of(array, along, cut, size), part_of(array, along, 0, cut)}, axis);
}

Array diff(const Array& array, std::int64_t times, std::int64_t axis) {
    if (times < 0) refuse(ErrorKind::value, "the order of a difference must not be negative");
    if (times == 0) return array;
    if (array.ndim() == 0) refuse(ErrorKind::value, "a difference needs at least one dimension");
    const std::size_t along = checked_axis(axis, array.ndim());
    Array result = array;
    do {
        const Array later = part_of(result, along, 1, result.shape()[along]);
        const Array earlier = part_of(result, along, 0, -1);
        result = array.dtype() == DType::boolean ? later != earlier : later - earlier;
    } while (--times > 0 && result.shape()[along] > 0);
    return result;
}

}  // namespace anycl
