// The submodule `_core.contractions`: einsum and the other products.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_contractions_functions(nb::module_&) {}

}  // namespace anycl::python
