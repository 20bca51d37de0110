// The submodule `_core.arranging`: functions that build, cut and index arrays.
#include <nanobind/stl/pair.h>

#include <anycl/array/bits.hpp>
#include <anycl/array/choosing.hpp>
#include <anycl/array/editing.hpp>
#include <anycl/array/index_arrays.hpp>
#include <anycl/array/overlap.hpp>

#include "array_manipulation.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// Converts an int, a slice or an Array, which must outlive the result.
Index places_from(nb::handle object) {
    if (const auto* native = peek<ArrayObject>(object)) return native->array;
    if (!PySlice_Check(object.ptr())) return convert<std::int64_t>(object);
    Py_ssize_t start = 0;
    Py_ssize_t stop = 0;
    Py_ssize_t step = 0;
    if (PySlice_Unpack(object.ptr(), &start, &stop, &step) != 0) throw nb::python_error();
    return Slice{start, stop, step};
}

/// Converts nested lists of Arrays.
Blocks blocks_from(nb::handle object) {
    if (!PyList_Check(object.ptr())) return convert<Array>(object);
    std::vector<Blocks> parts;
    for (const nb::handle part : object) parts.push_back(blocks_from(part));
    return Blocks(std::move(parts));
}

BitOrder bit_order_from(const std::string& name) {
    if (name == "big") return BitOrder::big;
    if (name == "little") return BitOrder::little;
    throw nb::value_error(("`bitorder` must be 'big' or 'little', but got '" + name + "'").c_str());
}

void bind_views_and_joining(nb::module_& module) {
    module.def("atleast_3d", atleast_3d);
    module.def("rot90", rot90);
    module.def("sliding_window_view", sliding_window_view);
    module.def("shares_memory", [](const Array& first, const Array& second, std::int64_t max_work) {
        return max_work < 0 ? shares_memory(first, second) : shares_memory(first, second, max_work);
    });
    module.def("dstack", [](ArrayList arrays) { return dstack(arrays); });
    module.def("block", [](nb::handle blocks) { return wrap_new(block(blocks_from(blocks))); });
    module.def("resize", [](const Array& array, const Shape& shape) {
        return wrap_new(resize(array, shape));
    });
}

void bind_editing(nb::module_& module) {
    module.def("erase", [](const Array& array, nb::handle where, MaybeAxis axis) {
        return erase(array, places_from(where), axis);
    });
    module.def("insert",
               [](const Array& array, nb::handle where, const Operand& values, MaybeAxis axis) {
                   return insert(array, places_from(where), values, axis);
               });
    module.def("trim_zeros",
               [](const Array& array, bool front, bool back, const std::optional<Axes>& axes) {
                   return trim_zeros(array, {front, back, axes});
               });
    module.def("fill_diagonal", fill_diagonal);
    module.def("place", place);
    module.def("putmask", putmask);
}

void bind_choosing(nb::module_& module) {
    module.def("select",
               [](ArrayList conditions, const List<Operand>& choices, const Operand& otherwise) {
                   return wrap_new(select(conditions, choices, otherwise));
               });
    module.def("choose",
               [](const Array& numbers, const List<Operand>& choices, const std::string& mode) {
                   return choose(numbers, choices, index_mode_from(mode));
               });
    module.def("choose_slices",
               [](const Array& numbers, const Array& choices, const std::string& mode) {
                   return choose(numbers, choices, index_mode_from(mode));
               });
}

void bind_index_arrays(nb::module_& module) {
    module.def("indices", indices);
    module.def("sparse_indices", sparse_indices);
    module.def("ix_", [](ArrayList vectors) { return ix_(vectors); });
    module.def("triangle_indices", [](const Placement& placement, std::int64_t rows,
                                      std::int64_t columns, std::int64_t k, bool is_upper) {
        const auto found = (is_upper ? triu_indices : tril_indices)(placement, rows, columns, k);
        return std::pair(found.rows, found.columns);
    });
}

void bind_bits(nb::module_& module) {
    module.def("packbits", [](const Array& array, MaybeAxis axis, const std::string& order) {
        return packbits(array, axis, bit_order_from(order));
    });
    module.def("unpackbits", [](const Array& bytes, MaybeAxis axis,
                                std::optional<std::int64_t> count, const std::string& order) {
        return unpackbits(bytes, {axis, count, bit_order_from(order)});
    });
}

}  // namespace

void bind_arranging_functions(nb::module_& module) {
    bind_views_and_joining(module);
    bind_editing(module);
    bind_choosing(module);
    bind_index_arrays(module);
    bind_bits(module);
}

}  // namespace anycl::python
