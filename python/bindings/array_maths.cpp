// Random numbers and linear algebra.
#include <nanobind/stl/array.h>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

void bind_linear_algebra(nb::module_& module) {
    module.def("matmul", [](const Array& left, const Array& right, bool allows_tf32) {
        return matmul(left, right, {.allow_tf32 = allows_tf32});
    });
    module.def("dot", [](const Array& left, const Array& right, bool allows_tf32) {
        const AllowTf32 scope(allows_tf32);
        return dot(left, right);
    });
    module.def("inner", [](const Array& left, const Array& right, bool allows_tf32) {
        const AllowTf32 scope(allows_tf32);
        return inner(left, right);
    });
    module.def("outer", outer);
    module.def("vecdot", vecdot);
    module.def("vdot", vdot);
    module.def("trace", trace);
    module.def("tensordot",
               [](const Array& left, const Array& right, std::int64_t count, bool allows_tf32) {
                   const AllowTf32 scope(allows_tf32);
                   return tensordot(left, right, count);
               });
    module.def("tensordot_over", [](const Array& left, const Array& right, const Axes& left_axes,
                                    const Axes& right_axes, bool allows_tf32) {
        const AllowTf32 scope(allows_tf32);
        return tensordot(left, right, left_axes, right_axes);
    });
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
