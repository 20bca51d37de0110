// The submodule `_core.signal`: convolution and polynomials.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_signal_functions(nb::module_&) {}

}  // namespace anycl::python
