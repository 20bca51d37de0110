// ufunc::at(). This file brings any subscript into one form, in which an array of keys picks rows
// of a matrix. row_updates.cpp then changes those rows.
#include <limits>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/ufunc_methods.hpp>

#include "algorithms/ufunc/row_updates.hpp"
#include "array/axes.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl::ufunc {
namespace {

using namespace engine;

const Array* index_array_of(const Index& index) {
    const auto* array = index.as<const Array*>();
    return array ? *array : nullptr;
}

bool holds_positions(const Index& index) {
    const Array* array = index_array_of(index);
    return array ? array->dtype().is_integer() : index.as<std::int64_t>() != nullptr;
}

bool may_repeat_elements(const Index& index) {
    return index_array_of(index) && holds_positions(index) && index_array_of(index)->ndim() > 0;
}

/// Returns the step by which an element of `target` changes. It throws if the types do not fit.
FoldStep update_step(Operation operation, const Array& target, const Array& values) {
    const OperationInfo& info = info_of(operation);
    const std::array<OperandType, 2> both{target.dtype(), values.dtype()};
    const auto types = std::span(both).first(info.operands);
    const DType common = result_type(types);
    const bool has_real_exponent = operation == Operation::ldexp && values.dtype().is_inexact();
    const std::optional<Loop> loop = common.kind() == Kind::record || has_real_exponent
                                         ? std::nullopt
                                         : find_loop(operation, types);
    if (!loop) refuse(ErrorKind::type, info.name, ".at does not take ", common.name());
    const DType operand = device_state_of(target.placement()).demote_if_unsupported(loop->operand);
    return {operation,
            target.dtype(),
            values.dtype(),
            {operand, info.result_dtype(operand), loop->has_mixed_signs}};
}

/// Returns the values as an array that no write to `target` changes. A unary operation gets one
/// that it ignores.
Array update_values(Operation operation, const Array& target,
                    const std::optional<Operand>& values) {
    const OperationInfo& info = info_of(operation);
    if (values.has_value() != (info.operands == 2))
        refuse(ErrorKind::value, info.name, ".at ", values ? "takes no" : "needs a",
               " second operand");
    const Placement& placement = target.placement();
    if (!values) return zeros(placement, {}, DType::boolean);
    if (const Array* array = values->array()) {
        const Array placed = array->with_placement(placement);
        return may_overlap(placed, target) ? placed.copy() : placed;
    }
    const DType dtype = values->is_weak() && operation != Operation::ldexp
                            ? result_type(std::array<OperandType, 2>{target.dtype(), *values})
                            : values->dtype();
    return full(placement, {}, values->scalar(),
                device_state_of(placement).demote_if_unsupported(dtype));
}

/// Returns the spec that checks the positions along one axis, and appends them to the keys that the
/// axes before it have given.
const KernelSpec& row_key_spec(DType position, DType key, bool is_first) {
    return built_in_spec(CacheKey("row key", position, key, is_first), [&](KernelSpec& made) {
        made.read("position", position).value("size", DType::int64);
        made.add(ParameterKind::pointer, Intent::out, "faults", DType::int32);
        made.add(ParameterKind::element, is_first ? Intent::out : Intent::in_out, "key", key);
        made.body(text::concat(R"(
            const ulong wrapped = position < 0 ? position + size : position;
            if (wrapped >= size) *faults = 1;
            key = )",
                               is_first ? "wrapped" : "key * size + wrapped"));
        made.name = "anycl_row_keys";
    });
}

/// Returns the flat position that `indices` name among the first axes of `array`, which are `rows`
/// in all. It throws as a subscript does.
Array row_keys(const Array& array, std::span<const Index> indices, std::int64_t rows) {
    const Placement& placement = array.placement();
    std::vector<Array> positions;
    Shape shape;
    for (const Index& index : indices) {
        positions.push_back(index_array_of(index)
                                ? *index_array_of(index)
                                : full(placement, {}, *index.as<std::int64_t>(), DType::int64));
        try {
            shape = broadcast_shapes(shape, positions.back().shape());
        } catch (const ArrayError& error) {
            refuse(ErrorKind::index, "among the indices, ", error.explanation());
        }
    }
    const DType dtype =
        rows > std::numeric_limits<std::uint32_t>::max() ? DType::uint64 : DType::uint32;
    Array keys = scratch(placement, shape.product(), dtype).reshape(shape);
    const Array faults = scratch(placement, 1, DType::int32);
    faults.assign(0);
    for (std::size_t axis = 0; axis < positions.size(); ++axis) {
        launch_elementwise(row_key_spec(positions[axis].dtype(), dtype, axis == 0), placement,
                           shape, {positions[axis], array.shape()[axis], faults, keys});
    }
    // The subscript itself finds the wrong position again, and names it.
    if (faults.item().as<bool>()) std::ignore = array.get(indices);
    return keys;
}

/// Updates the slices at `positions`, which index the first axes of `view`.
void update_at_positions(const FoldStep& step, const Array& view, std::span<const Index> positions,
                         const Array& values) {
    std::int64_t rows = 1;
    Shape slice;
    for (std::size_t axis = 0; axis < view.ndim(); ++axis) {
        if (axis < positions.size()) {
            rows *= view.shape()[axis];
        } else {
            slice.push_back(view.shape()[axis]);
        }
    }
    const Array keys = row_keys(view, positions, rows);
    const Shape selection = joined_dims(keys.shape(), slice);
    require_broadcast(values.shape(), selection);
    if (selection.product() == 0) return;

    const Array matrix = view.reshape({rows, slice.product()});
    const auto [simple_step, terms] = simplified(step, values);
    update_rows(simple_step, matrix, keys.ravel(),
                terms.broadcast_to(selection).reshape({keys.size(), slice.product()}));
    // reshape() has copied the elements if their strides allow no such view.
    if (matrix.storage() != view.storage()) view.assign(matrix.reshape(view.shape()));
}

/// Returns the position in C order of each element that any subscript selects. The coordinates
/// along one axis are a broadcast view, so only the selection takes memory.
Array flat_positions(const Array& array, std::span<const Index> indices) {
    Array positions = zeros(array.placement(), {}, DType::int64);
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        const std::int64_t length = array.shape()[axis];
        const Array along = arange(array.placement(), 0, length);
        Strides strides = Strides::filled(array.ndim(), 0);
        strides[axis] = along.strides()[0];
        positions = positions * length + along.as_strided(array.shape(), strides).get(indices);
    }
    return positions;
}

void update(const FoldStep& step, const Array& array, std::span<const Index> indices,
            const Array& values) {
    const auto leading = static_cast<std::size_t>(
        std::ranges::find_if_not(indices, holds_positions) - indices.begin());
    if (std::ranges::none_of(indices.subspan(leading), index_array_of)) {
        std::vector<Index> basic(indices.begin(), indices.end());
        std::fill_n(basic.begin(), leading, Slice{});
        update_at_positions(step, array.slice(basic), indices.first(leading), values);
        return;
    }
    const Array flat = array.ravel();
    update_at_positions(step, flat, std::array{Index(flat_positions(array, indices))}, values);
    if (flat.storage() != array.storage()) array.assign(flat.reshape(array.shape()));
}

}  // namespace

void at(Operation operation, const Array& array, std::span<const Index> indices,
        const std::optional<Operand>& values) {
    const Array terms = update_values(operation, array, values);
    const FoldStep step = update_step(operation, array, terms);
    if (std::ranges::any_of(indices, may_repeat_elements)) {
        update(step, array, indices, terms);
        return;
    }
    const Array selected = array.get(indices);
    require_broadcast(terms.shape(), selected.shape());
    const std::array<Operand, 2> operands{selected, terms};
    array.set(indices, evaluate(operation, std::span(operands).first(info_of(operation).operands)));
}

}  // namespace anycl::ufunc
