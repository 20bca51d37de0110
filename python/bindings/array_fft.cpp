// The submodule `_core.fft`: Fourier transforms.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_fft_functions(nb::module_&) {}

}  // namespace anycl::python
