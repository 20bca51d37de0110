// The submodule `_core.ufuncs`: ufuncs' methods, the special functions and the windows.
#include <anycl/array/special.hpp>
#include <anycl/array/ufunc_methods.hpp>
#include <anycl/array/windows.hpp>

#include "array_elementwise.hpp"
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// Converts an item of a subscript, which the package has made an integer or an Array unless it is
/// a slice, None or the ellipsis. The item must outlive the result.
Index index_for_at(nb::handle item) {
    if (item.is_none()) return NewAxis{};
    if (item.is(Py_Ellipsis)) return Ellipsis{};
    if (const auto* native = peek<ArrayObject>(item)) return native->array;
    if (!PySlice_Check(item.ptr())) {
        const Py_ssize_t position = PyNumber_AsSsize_t(item.ptr(), PyExc_IndexError);
        if (position == -1 && PyErr_Occurred()) throw nb::python_error();
        return position;
    }
    Py_ssize_t start = 0;
    Py_ssize_t stop = 0;
    Py_ssize_t step = 0;
    if (PySlice_Unpack(item.ptr(), &start, &stop, &step) != 0) throw nb::python_error();
    return Slice{start, stop, step};
}

void bind_ufunc_methods(nb::module_& module) {
    module.def("reduce",
               [](std::size_t operation, const Array& array, const std::optional<Axes>& axes,
                  bool keep_dims, std::optional<DType> dtype, const std::optional<Array>& where,
                  std::optional<Scalar> initial) {
                   return ufunc::reduce(operation_at(operation), array,
                                        {axes, keep_dims, dtype, where, initial});
               });
    module.def("accumulate", [](std::size_t operation, const Array& array, std::int64_t axis,
                                std::optional<DType> dtype) {
        return ufunc::accumulate(operation_at(operation), array, {axis, dtype});
    });
    module.def("reduceat", [](std::size_t operation, const Array& array, const Array& starts,
                              std::int64_t axis, std::optional<DType> dtype) {
        return ufunc::reduceat(operation_at(operation), array, starts, {axis, dtype});
    });
    module.def("at", [](std::size_t operation, nb::handle array, const nb::tuple& items,
                        const std::optional<Operand>& values) {
        std::vector<Index> indices;
        for (const nb::handle item : items) indices.push_back(index_for_at(item));
        ufunc::at(operation_at(operation), writable(array), indices, values);
    });
}

}  // namespace

void bind_ufuncs_functions(nb::module_& module) {
    bind_ufunc_methods(module);
    module.def("betainc", special::betainc);
    module.def("betaincc", special::betaincc);
    module.def("bartlett", bartlett);
    module.def("blackman", blackman);
    module.def("hamming", hamming);
    module.def("hanning", hanning);
    module.def("kaiser", kaiser);
}

}  // namespace anycl::python
