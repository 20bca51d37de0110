// The engine's functions. The package gives them NumPy's and PyOpenCL's signatures.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_array_functions(nb::module_& module) {
    module.def("empty_like", [](const Array& prototype, std::optional<DType> dtype,
                                std::optional<Order> order, const std::optional<Shape>& shape) {
        return empty_like(prototype, {dtype, order, shape});
    });
    module.def("full_like",
               [](const Array& prototype, const Scalar& value, std::optional<DType> dtype,
                  std::optional<Order> order, const std::optional<Shape>& shape) {
                   return full_like(prototype, value, {dtype, order, shape});
               });
    module.def("zeros", zeros);
    module.def("arange", arange);
    module.def("linspace", linspace);
}

}  // namespace anycl::python
