// NumPy's own LAPACK serves as the engine's, so that a wheel needs no other.
#pragma once

namespace anycl::python {

/// The engine's linear algebra must be called with the GIL from then on.
void supply_numpy_lapack();

}  // namespace anycl::python
