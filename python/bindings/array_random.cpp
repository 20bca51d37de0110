// The submodule `_core.random`: random distributions.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_random_functions(nb::module_&) {}

}  // namespace anycl::python
