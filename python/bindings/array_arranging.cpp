// The submodule `_core.arranging`: functions that build, cut and index arrays.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_arranging_functions(nb::module_&) {}

}  // namespace anycl::python
