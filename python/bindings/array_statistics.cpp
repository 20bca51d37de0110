// The submodule `_core.statistics`: statistics, set operations and numerical calculus.
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_statistics_functions(nb::module_&) {}

}  // namespace anycl::python
