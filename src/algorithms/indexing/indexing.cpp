// Advanced indexing. All index arrays are bounds-checked and combined into one array of byte
// offsets. A gather by one array of positions checks them in its own kernel, and needs no offsets.
#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/scans.hpp>

#include "algorithms/indexing/take.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/expression/evaluation.hpp"
#include "array/layout.hpp"
#include "array/slicing.hpp"

namespace anycl {
namespace {

using namespace engine;

const Array* array_in(const Index& index) {
    const auto* array = index.as<const Array*>();
    return array ? *array : nullptr;
}

bool is_position(const Array* array) {
    return array && array->ndim() == 0 && array->dtype().is_integer();
}

/// Whether any index is an array that selects elements. A 0-d integer array counts as an integer.
bool is_advanced_indexing(std::span<const Index> indices) {
    return std::ranges::any_of(indices, [](const Index& index) {
        return array_in(index) && !is_position(array_in(index));
    });
}

/// Returns the mask if it is the only index and has the array's shape, and otherwise null.
const Array* whole_mask(const Array& array, std::span<const Index> indices) {
    const Array* mask = indices.size() == 1 ? array_in(indices[0]) : nullptr;
    const bool is_whole = mask && mask->dtype() == DType::boolean && mask->shape() == array.shape();
    return is_whole ? mask : nullptr;
}

/// The axis that an array of positions indexes. `number` counts among the original array's axes.
struct IndexedAxis {
    std::int64_t size;
    std::int64_t stride;
    std::size_t number;
};

/// Adds the parameters that launch_with_positions() passes first. It returns the statements that
/// turn `position` into `wrapped`, and set `is_valid`.
const char* add_position_check(KernelSpec& spec, DType dtype) {
    spec.read("position", dtype).value("size", DType::int64).value("stride", DType::int64);
    spec.add(ParameterKind::pointer, Intent::out, "faults", DType::int32);
    return R"(
        const ulong wrapped = position < 0 ? position + size : position;
        const bool is_valid = wrapped < size;
        if (!is_valid) *faults = 1;)";
}

/// Launches a spec that starts with add_position_check(). It waits for the device, so that it can
/// throw for a position that is out of range.
void launch_with_positions(const KernelSpec& spec, const Array& positions, const IndexedAxis& axis,
                           const Shape& shape, std::initializer_list<KernelArg> others) {
    const Placement& placement = positions.placement();
    const Array faults = scratch(placement, 1, DType::int32);
    faults.assign(0);
    std::vector<KernelArg> args{positions, axis.size, axis.stride, faults};
    args.insert(args.end(), others);
    launch_elementwise(spec, placement, shape, args);
    if (!faults.item().as<bool>()) return;

    const Scalar lowest = min(positions).item();
    if (positions.dtype().kind() == Kind::integer && lowest.as<std::int64_t>() < -axis.size)
        refuse_position(std::to_string(lowest.as<std::int64_t>()), axis.number, axis.size);
    refuse_position(std::to_string(max(positions).item().as<std::uint64_t>()), axis.number,
                    axis.size);
}

/// Turns positions into byte offsets, and throws for one that is out of range.
Array offsets_of_positions(const Array& positions, const IndexedAxis& axis) {
    const DType dtype = positions.dtype();
    if (!dtype.is_integer())
        refuse(ErrorKind::index, "an array of indices holds integers or booleans, but got ",
               dtype.name());
    const KernelSpec& spec = built_in_spec(CacheKey("offsets", dtype), [&](KernelSpec& made) {
        made.body(text::concat(add_position_check(made, dtype), "offset = wrapped * stride"));
        made.write("offset", DType::int64).name = "anycl_index_offsets";
    });
    Array offsets =
        scratch(positions.placement(), positions.size(), DType::int64).reshape(positions.shape());
    launch_with_positions(spec, positions, axis, positions.shape(), {offsets});
    return offsets;
}

/// The mask covers the axes of `view` from `first` on, which are the original array's from `axis`
/// on.
Array offsets_of_mask(const Array& mask, const Array& view, std::size_t first, std::size_t axis) {
    if (mask.ndim() == 0)
        return zeros(mask.placement(), mask.item().as<bool>() ? 1 : 0, DType::int64);
    for (std::size_t i = 0; i < mask.ndim(); ++i) {
        if (mask.shape()[i] == view.shape()[first + i]) continue;
        refuse(ErrorKind::index, "the mask has the size ", mask.shape()[i], " along axis ",
               axis + i, ", where the array has ", view.shape()[first + i]);
    }
    const std::vector<Array> positions = nonzero(mask);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] *= view.strides()[first + i];
        if (i > 0) positions[0] += positions[i];
    }
    return positions[0];
}

Array sum_of_offsets(const std::optional<Array>& earlier, const Array& offsets) {
    if (!earlier) return offsets;
    try {
        broadcast_shapes(earlier->shape(), offsets.shape());
    } catch (const ArrayError& error) {
        refuse(ErrorKind::index, "among the indices, ", error.explanation());
    }
    return *earlier + offsets;
}

/// Each selected element lies `offsets` bytes after the corresponding element of `origins`.
struct Selection {
    Shape shape;
    Array origins;
    Array offsets;
    /// If this is set, `offsets` holds unchecked positions along that axis instead.
    std::optional<IndexedAxis> unchecked_axis;
};

/// With `may_skip_check`, a single array of positions is left as it is.
Selection locate(const Array& array, std::span<const Index> indices, const Placement& placement,
                 bool may_skip_check) {
    // The view keeps the axes that arrays index. As in NumPy, an integer counts as an advanced
    // index when the result's axes are ordered.
    struct ArrayIndex {
        const Array* array;
        std::size_t view_axis;
        std::size_t axis;
    };
    const std::size_t left = axes_left(array, indices);
    std::vector<Index> basic;
    std::vector<ArrayIndex> array_indices;
    std::size_t axis = 0;
    std::size_t view_axis = 0;
    std::size_t advanced_groups = 0;
    std::size_t position = 0;
    bool last_was_advanced = false;
    for (const Index& index : indices) {
        const Array* index_array = array_in(index);
        const bool is_advanced = index_array || index.as<std::int64_t>();
        if (is_advanced && !last_was_advanced) position = ++advanced_groups == 1 ? view_axis : 0;
        last_was_advanced = is_advanced;
        const std::size_t taken = index.as<Ellipsis>() ? left : axes_taken(index);
        if (index_array) array_indices.push_back({index_array, view_axis, axis});
        basic.insert(basic.end(), index_array ? taken : 1, index_array ? Index(Slice{}) : index);
        axis += taken;
        if (!index.as<std::int64_t>()) view_axis += index.as<NewAxis>() ? 1 : taken;
    }
    const Array view = array.slice(basic);

    // Masks come first, as NumPy checks no array of positions if any index selects nothing.
    std::optional<Array> offsets;
    bool selects_nothing = false;
    for (const auto& [index_array, first, original] : array_indices) {
        const Array here = index_array->with_placement(placement);
        const bool is_mask = here.dtype() == DType::boolean;
        if (is_mask)
            offsets = sum_of_offsets(offsets, offsets_of_mask(here, view, first, original));
        selects_nothing |= (is_mask ? *offsets : here).size() == 0;
    }
    std::optional<IndexedAxis> unchecked_axis;
    Shape shape = view.shape();
    Strides strides = view.strides();
    for (const auto& [index_array, first, original] : array_indices) {
        const Array here = index_array->with_placement(placement);
        if (here.dtype() != DType::boolean) {
            const IndexedAxis along{view.shape()[first], view.strides()[first], original};
            const bool are_integers = here.dtype().is_integer();
            // An empty view gives an empty result, for which no kernel would check the positions.
            if (are_integers && may_skip_check && array_indices.size() == 1 && view.size() > 0) {
                unchecked_axis = along;
                offsets = here;
            } else if (are_integers && selects_nothing && here.ndim() > 0) {
                offsets = sum_of_offsets(offsets, zeros(placement, here.shape(), DType::int64));
            } else {
                offsets = sum_of_offsets(offsets, offsets_of_positions(here, along));
            }
        }
        const std::size_t dropped = view.ndim() - shape.size();
        for (std::size_t i = 0; i < axes_taken(*index_array); ++i) {
            shape.erase(first - dropped);
            strides.erase(first - dropped);
        }
    }
    Shape aligned = offsets->shape();
    for (std::size_t i = position; i < shape.size(); ++i) aligned.push_back(1);
    for (std::size_t i = 0; i < offsets->ndim(); ++i) {
        shape.insert(position + i, offsets->shape()[i]);
        strides.insert(position + i, 0);
    }
    return {shape, view.as_strided(shape, strides), offsets->reshape(aligned), unchecked_axis};
}

const Placement& placement_for(const Array& array, std::span<const Index> indices) {
    std::vector<Operand> arrays{array};
    for (const Index& index : indices) {
        if (array_in(index)) arrays.emplace_back(*array_in(index));
    }
    return placement_of(arrays);
}

/// Returns `value` as an array of the target's type that does not overlap the target.
Array prepared(const Operand& value, const Array& target, const Placement& placement) {
    if (!value.array()) return full(placement, {}, value.scalar(), target.dtype());
    const Array given = value.array()->with_placement(placement);
    const bool is_ready = given.dtype() == target.dtype() && !may_overlap(given, target);
    return is_ready ? given : given.astype(target.dtype());
}

/// Treats 0-d index arrays, such as a result of argmax(), as NumPy's scalars. It waits for the
/// device to read them.
Array slice_at_positions(const Array& array, std::span<const Index> indices) {
    const Placement& placement = placement_for(array, indices);
    std::vector<Index> basic(indices.begin(), indices.end());
    for (Index& index : basic) {
        if (!array_in(index)) continue;
        const Scalar position = array_in(index)->with_placement(placement).item();
        if (!position.fits(DType::int64))
            refuse(ErrorKind::index, "index ", position.as<std::uint64_t>(), " is out of bounds");
        index = position.as<std::int64_t>();
    }
    return array.with_placement(placement).slice(basic);
}

/// Returns the spec that reads elements of the type `bits` at positions, which it checks.
const KernelSpec& gather_at_positions(DType bits, DType positions) {
    return built_in_spec(CacheKey("gather at", bits, positions), [&](KernelSpec& made) {
        // A wrong position reads the first element, since a load in a branch would be slower.
        made.body(text::concat(add_position_check(made, positions), "element = *(global ",
                               device_type(bits),
                               "*)(origin + (is_valid ? (long)wrapped : 0) * stride)"));
        made.add(ParameterKind::address, Intent::in, "origin", bits).write("element", bits);
        made.name = "anycl_take";
    });
}

Array gather(const Array& array, std::span<const Index> indices) {
    const Placement& placement = placement_for(array, indices);
    if (const Array* mask = whole_mask(array, indices))
        return compress(array.with_placement(placement), *mask);
    const auto [shape, origins, offsets, unchecked_axis] = locate(array, indices, placement, true);
    if (!unchecked_axis) return gather_in_bounds(origins, offsets, 1);
    Array result(placement, shape, array.dtype());
    launch_with_positions(gather_at_positions(bits_of(array.dtype()), offsets.dtype()), offsets,
                          *unchecked_axis, shape, {origins, result});
    return result;
}

void scatter(const Array& array, std::span<const Index> indices, const Operand& value) {
    const Placement& placement = placement_for(array, indices);
    const Array* mask = whole_mask(array, indices);
    if (mask && (!value.array() || value.array()->ndim() == 0)) {
        // A masked fill needs no count of the mask, so it does not wait for the device.
        const std::array<Operand, 3> operands{
            *mask, value.array() ? value : value.scalar().to(array.dtype()), array};
        ExprGraph graph(operands, device_state_of(placement));
        const auto is_chosen = graph.operand(0);
        const auto filling = graph.astype(graph.operand(1), array.dtype());
        evaluate_into(array, graph, graph.where(is_chosen, filling, graph.operand(2)), placement);
        return;
    }
    const Array source = prepared(value, array, placement);
    // A wrong position must be refused before anything is written.
    const auto [shape, origins, offsets, unchecked_axis] = locate(array, indices, placement, false);
    const Array values = broadcastable_to(source, shape);
    const DType bits = bits_of(array.dtype());
    const KernelSpec& spec = built_in_spec(CacheKey("scatter", bits), [&](KernelSpec& made) {
        made.add(ParameterKind::address, Intent::out, "origin", bits)
            .read("value", bits)
            .read("offset", DType::int64);
        made.body(text::concat("*(global ", device_type(bits), "*)(origin + offset) = value"));
        made.name = "anycl_scatter";
    });
    launch_elementwise(spec, placement, shape, {origins, values, offsets});
}

}  // namespace

Array Array::get(std::span<const Index> indices) const {
    if (std::ranges::none_of(indices, array_in)) return slice(indices);
    if (is_advanced_indexing(indices)) return gather(*this, indices);
    // A single element is returned as a copy, so `a[argmax(a)]` survives a change of `a`.
    const Array view = slice_at_positions(*this, indices);
    return view.ndim() == 0 ? view.copy() : view;
}

void Array::set(std::span<const Index> indices, const Operand& value) const {
    if (std::ranges::none_of(indices, array_in)) {
        slice(indices).assign(value);
    } else if (is_advanced_indexing(indices)) {
        scatter(*this, indices, value);
    } else {
        slice_at_positions(*this, indices).assign(value);
    }
}

Array Array::operator[](const Index& index) const { return get({&index, 1}); }

Array Array::operator[](std::initializer_list<Index> indices) const {
    return get({indices.begin(), indices.size()});
}

void Array::set(std::initializer_list<Index> indices, const Operand& value) const {
    set(std::span(indices.begin(), indices.size()), value);
}

}  // namespace anycl
