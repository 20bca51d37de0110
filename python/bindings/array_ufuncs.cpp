// The submodule `_core.ufuncs`: ufuncs' methods and the special functions.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_ufuncs_functions(nb::module_&) {}

}  // namespace anycl::python
