// Random numbers and linear algebra.
#include <nanobind/stl/array.h>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

void bind_linear_algebra(nb::module_& module) {
    module.def("matmul", [](const Array& left, const Array& right) { return matmul(left, right); });
    module.def("dot", dot);
    module.def("inner", inner);
    module.def("outer", outer);
    module.def("vecdot", vecdot);
    module.def("vdot", vdot);
    module.def("trace", trace);
    module.def("tensordot",
               nb::overload_cast<const ArrayArg&, const Array&, std::int64_t>(tensordot));
    module.def(
        "tensordot_over",
        nb::overload_cast<const ArrayArg&, const Array&, const Axes&, const Axes&>(tensordot));
    module.def("norm",
               [](const Array& array, std::optional<double> order, const std::optional<Axes>& axes,
                  bool keep_dims) { return norm(array, {order, axes, keep_dims}); });
}

}  // namespace

void bind_array_maths(nb::module_& module) {
    bind_linear_algebra(module);
    using Cipher = RandomGenerator::Cipher;
    using Words = const RandomGenerator::Words&;
    nb::class_<RandomGenerator>(module, "RandomGenerator")
        .def("__init__",
             [](RandomGenerator* self, bool is_philox, Words key, Words counter) {
                 new (self)
                     RandomGenerator(is_philox ? Cipher::philox : Cipher::threefry, key, counter);
             })
        .def_prop_ro("key", &RandomGenerator::key)
        .def_prop_ro("counter", &RandomGenerator::counter)
        .def("fill_uniform", &RandomGenerator::fill_uniform)
        .def("fill_integers", &RandomGenerator::fill_integers)
        .def("fill_normal", &RandomGenerator::fill_normal);
}

}  // namespace anycl::python
