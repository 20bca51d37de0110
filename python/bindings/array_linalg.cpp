// The submodule `_core.linalg`: matrix factorisations, and what follows from them.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_linalg_functions(nb::module_&) {}

}  // namespace anycl::python
