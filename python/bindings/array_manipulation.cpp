// NumPy's functions that reshape, join, split, repeat and index arrays.
#include "array_manipulation.hpp"

#include <nanobind/stl/pair.h>

#include "bindings.hpp"

namespace anycl::python {
namespace {

using IntegerList = const List<std::int64_t>&;

PadMode pad_mode_from(const std::string& name) {
    using enum PadMode;
    static constexpr std::pair<std::string_view, PadMode> modes[] = {
        {"constant", constant}, {"edge", edge},           {"wrap", wrap},
        {"reflect", reflect},   {"symmetric", symmetric}, {"linear_ramp", linear_ramp},
        {"maximum", maximum},   {"minimum", minimum},     {"mean", mean},
        {"median", median},     {"empty", empty},
    };
    for (const auto& [known, mode] : modes) {
        if (name == known) return mode;
    }
    throw nb::value_error(("pad has no mode '" + name + "'").c_str());
}

void bind_shape_functions(nb::module_& module) {
    module.def("squeeze", [](const Array& array, const std::optional<Axes>& axes) {
        return axes ? squeeze(array, *axes) : squeeze(array);
    });
    module.def("flip", [](const Array& array, const std::optional<Axes>& axes) {
        return axes ? flip(array, *axes) : flip(array);
    });
    module.def("expand_dims", expand_dims);
    module.def("atleast_1d", atleast_1d);
    module.def("atleast_2d", atleast_2d);
    module.def("swapaxes", swapaxes);
    module.def("moveaxis", moveaxis);
    module.def("diagonal", diagonal);
    module.def("diag", diag);
    module.def("tril", tril);
    module.def("triu", triu);
    module.def("broadcast_arrays", [](ArrayList arrays) { return broadcast_arrays(arrays); });
    module.def("meshgrid", [](ArrayList vectors, bool cartesian, bool sparse, bool copy) {
        return meshgrid(vectors, {cartesian, sparse, copy});
    });
}

void bind_joining(nb::module_& module) {
    module.def("concatenate",
               [](ArrayList arrays, std::int64_t axis) { return concatenate(arrays, axis); });
    module.def("stack", [](ArrayList arrays, std::int64_t axis) { return stack(arrays, axis); });
    module.def("vstack", [](ArrayList arrays) { return vstack(arrays); });
    module.def("hstack", [](ArrayList arrays) { return hstack(arrays); });
    module.def("column_stack", [](ArrayList arrays) { return column_stack(arrays); });
    module.def("append", append);
    module.def("split", nb::overload_cast<const ArrayArg&, std::int64_t, std::int64_t>(split));
    module.def("split_at", [](const Array& array, IntegerList positions, std::int64_t axis) {
        return split(array, positions, axis);
    });
    module.def("array_split", array_split);
    module.def("tile", tile);
    module.def("repeat", [](const Array& array, const Operand& counts, MaybeAxis axis) {
        return counts.array() ? repeat(array, *counts.array(), axis)
                              : repeat(array, counts.scalar().as<std::int64_t>(), axis);
    });
    module.def("pad", [](const Array& array, const std::vector<PadWidth>& widths,
                         const std::string& mode, const List<Operand>& constants,
                         const std::vector<PadWidth>& stat_lengths, bool is_odd) {
        return wrap_new(pad(array, widths, {pad_mode_from(mode), constants, stat_lengths, is_odd}));
    });
    module.def("roll", nb::overload_cast<const Array&, const Dims&, const Axes&>(roll));
    module.def("roll_flat", nb::overload_cast<const Array&, std::int64_t>(roll));
    module.def("diff", diff, nb::arg(), nb::arg(), nb::arg(), nb::arg() = nb::none(),
               nb::arg() = nb::none());
}

void bind_indexing(nb::module_& module) {
    module.def("take", [](const Array& array, const Array& positions, MaybeAxis axis,
                          const std::string& mode) {
        return take(array, positions, axis, index_mode_from(mode));
    });
    module.def("put", [](const Array& array, const Array& positions, const Array& values,
                         const std::string& mode) {
        put(array, positions, values, index_mode_from(mode));
    });
    module.def("take_along_axis", take_along_axis);
    module.def("put_along_axis", put_along_axis);
    module.def("unravel_index", [](const Array& flat, IntegerList shape, Order order) {
        return unravel_index(flat, shape, order);
    });
    module.def("ravel_multi_index", [](ArrayList positions, IntegerList shape,
                                       const std::vector<std::string>& names, Order order) {
        std::vector<IndexMode> modes;
        for (const std::string& name : names) modes.push_back(index_mode_from(name));
        return ravel_multi_index(positions, shape, modes, order);
    });
}

}  // namespace

IndexMode index_mode_from(const std::string& name) {
    if (name == "raise") return IndexMode::raise;
    if (name == "wrap") return IndexMode::wrap;
    if (name == "clip") return IndexMode::clip;
    throw nb::value_error(
        ("the mode must be 'raise', 'wrap' or 'clip', but got '" + name + "'").c_str());
}

void bind_array_manipulation(nb::module_& module) {
    bind_shape_functions(module);
    bind_joining(module);
    bind_indexing(module);
}

}  // namespace anycl::python
