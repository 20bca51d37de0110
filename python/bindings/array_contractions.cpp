// The submodule `_core.contractions`: einsum and the other products.
#include <nanobind/stl/string_view.h>

#include <anycl/array/contractions.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_contractions_functions(nb::module_& module) {
    using MaybePath = const std::optional<ContractionPath>&;
    module.def("einsum", [](std::string_view subscripts, const List<Array>& operands,
                            std::optional<DType> dtype, std::optional<Order> order, MaybePath path,
                            bool allows_tf32) {
        const AllowTf32 scope(allows_tf32);
        return einsum(subscripts, operands, {dtype, order, path});
    });
    module.def("einsum_path", [](std::string_view subscripts, const List<Shape>& shapes,
                                 MaybePath path) {
        nb::list steps;
        for (const ContractionStep& step : einsum_path(subscripts, shapes, path)) {
            steps.append(nb::make_tuple(step.positions, step.subscripts, step.products, step.size));
        }
        return steps;
    });
    module.def("kron", kron);
    module.def("cross", [](const Array& left, const Array& right, std::int64_t left_axis,
                           std::int64_t right_axis, std::int64_t result_axis) {
        return cross(left, right, {left_axis, right_axis, result_axis});
    });
    module.def("matvec", matvec);
    module.def("vecmat", vecmat);
}

}  // namespace anycl::python
