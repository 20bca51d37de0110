// Random numbers and products of matrices.
#include <nanobind/stl/array.h>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_array_maths(nb::module_& module) {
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
    module.def("matmul", matmul);
}

}  // namespace anycl::python
