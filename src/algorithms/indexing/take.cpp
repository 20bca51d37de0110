// take(), put() and their kin, written as subscripts with arrays.
#include "algorithms/indexing/take.hpp"

#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>

#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns one index array for each axis: `positions` for `axis`, and all positions for the others.
std::vector<Array> positions_on_each_axis(const Array& array, const Array& positions,
                                          std::int64_t axis) {
    if (!positions.dtype().is_integer())
        refuse(ErrorKind::index, "indices must be integers, but got ", positions.dtype().name());
    if (positions.ndim() != array.ndim()) {
        refuse(ErrorKind::value, "the array has ", text::counted(array.ndim(), "dimension"),
               ", but the indices have ", positions.ndim());
    }
    const std::size_t along = checked_axis(axis, array.ndim());
    std::vector<Array> arrays(array.ndim(), positions);
    for (std::size_t other = 0; other < array.ndim(); ++other) {
        if (other == along) continue;
        Shape shape = Shape::filled(array.ndim() - other, 1);
        shape[0] = array.shape()[other];
        arrays[other] = arange(array.placement(), 0, shape[0]).reshape(shape);
    }
    return arrays;
}

}  // namespace

Array engine::apply_index_mode(const Array& positions, std::int64_t length, IndexMode mode) {
    const DType dtype = positions.dtype();
    // The length may not fit a narrower type.
    const bool widens = dtype == DType::boolean ||
                        (mode != IndexMode::raise && dtype.is_integer() && dtype != DType::int64);
    Array integers = widens ? positions.astype(DType::int64) : positions;
    if (mode == IndexMode::wrap) return integers % length;
    if (mode == IndexMode::clip) return clip(integers, 0, length - 1);
    return integers;
}

Array engine::cycled(const Array& values, std::int64_t count) {
    if (values.size() == 1) return values.ravel().broadcast_to(count);
    return values.size() < count ? resize(values, count) : values.ravel().slice(Slice{0, count});
}

Array engine::gather_in_bounds(const Array& origins, const Array& positions, std::int64_t stride) {
    const DType bits = bits_of(origins.dtype());
    const KernelSpec& spec =
        built_in_spec(CacheKey("gather", bits, positions.dtype()), [&](KernelSpec& made) {
            made.add(ParameterKind::address, Intent::in, "origin", bits);
            made.read("position", positions.dtype()).value("stride", DType::int64);
            made.write("element", bits).name = "anycl_take";
            made.body(text::concat("element = *(global ", device_type(bits),
                                   "*)(origin + (long)position * stride)"));
        });
    const std::array<Operand, 2> operands{origins, positions};
    Array result(placement_of(operands), shape_of(operands), origins.dtype());
    launch_elementwise(spec, result.placement(), result.shape(),
                       {origins, positions, stride, result});
    return result;
}

Array engine::take_in_bounds(const Array& array, const Array& positions, std::size_t axis) {
    Shape shape = Shape::filled(array.ndim(), 1);
    shape[axis] = positions.size();
    return gather_in_bounds(slice_along(array, axis, Slice{0, shape[axis] > 0 ? 1 : 0}),
                            positions.reshape(shape), array.strides()[axis]);
}

Array take(const ArrayArg& array, const Array& positions, std::optional<std::int64_t> axis,
           IndexMode mode) {
    if (!axis || array.ndim() == 0) return take(array.ravel(), positions, axis.value_or(0), mode);
    if (!can_store(positions.dtype(), DType::int64))
        refuse(ErrorKind::type, "indices must be integers, but got ", positions.dtype().name());
    const std::size_t along = checked_axis(*axis, array.ndim());
    const Array mapped = apply_index_mode(positions, array.shape()[along], mode);
    std::vector<Index> indices(along, Slice{});
    indices.emplace_back(mapped);
    // A 0-d position selects a view.
    const Array taken = array.get(indices);
    return may_overlap(taken, array) ? taken.copy() : taken;
}

void put(const ArrayArg& array, const Array& positions, const Operand& values, IndexMode mode) {
    if (values.array() && values.array()->size() == 0) return;
    const Array targets = apply_index_mode(positions, array.size(), mode).ravel();
    const Array flat = array.ravel();
    if (values.array()) {
        flat.set({targets}, cycled(*values.array(), targets.size()));
    } else {
        flat.set({targets}, values);
    }
    // ravel() has copied the array if its strides allow no flat view.
    if (!may_overlap(flat, array)) array.assign(flat.reshape(array.shape()));
}

Array take_along_axis(const ArrayArg& array, const Array& positions,
                      std::optional<std::int64_t> axis) {
    if (!axis) return take_along_axis(array.ravel(), positions, 0);
    const std::vector<Array> arrays = positions_on_each_axis(array, positions, *axis);
    return array.get(std::vector<Index>(arrays.begin(), arrays.end()));
}

void put_along_axis(const ArrayArg& array, const Array& positions, const Operand& values,
                    std::optional<std::int64_t> axis) {
    if (axis) {
        const std::vector<Array> arrays = positions_on_each_axis(array, positions, *axis);
        array.set(std::vector<Index>(arrays.begin(), arrays.end()), values);
    } else if (positions.ndim() != 1) {
        refuse(ErrorKind::value, "without an axis, the indices must have one dimension");
    } else if (values.array()) {
        put(array, positions, values.array()->broadcast_to(positions.shape()));
    } else {
        put(array, positions, values);
    }
}

}  // namespace anycl
