// The engine's functions. The package gives them NumPy's and PyOpenCL's signatures.
#include <anycl/array/ranges.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_array_functions(nb::module_& module) {
    module.def("empty_like", [](const Array& prototype, std::optional<DType> dtype,
                                std::optional<Order> order, const std::optional<Shape>& shape) {
        return wrap_new(empty_like(prototype, {dtype, order, shape}));
    });
    module.def("full_like",
               [](const Array& prototype, const Scalar& value, std::optional<DType> dtype,
                  std::optional<Order> order, const std::optional<Shape>& shape) {
                   return wrap_new(full_like(prototype, value, {dtype, order, shape}));
               });
    module.def("zeros",
               [](const Placement& placement, const Shape& shape, DType dtype, Order order) {
                   return wrap_new(zeros(placement, shape, dtype, order));
               });
    module.def("arange", arange);
    module.def("linspace", [](const Placement& placement, double start, double stop,
                              std::int64_t count, bool with_stop, std::optional<DType> dtype) {
        return linspace(placement, start, stop, count, with_stop, dtype);
    });
    module.def("linspace_between",
               [](const Array& start, const Array& stop, std::int64_t count, bool with_stop,
                  std::int64_t axis) { return linspace(start, stop, {count, with_stop, axis}); });
    module.def("logspace", [](const Array& start, const Array& stop, const Array& base,
                              std::int64_t count, bool with_stop, std::int64_t axis) {
        return logspace(start, stop, base, {count, with_stop, axis});
    });
    module.def("geomspace",
               [](const Array& start, const Array& stop, std::int64_t count, bool with_stop,
                  std::int64_t axis) { return geomspace(start, stop, {count, with_stop, axis}); });
    module.def("tri", tri);
}

}  // namespace anycl::python
