// The OpenCL functions for anycl's own code, which links no libOpenCL.
#pragma once

#include "api/functions.hpp"

namespace anycl::dispatch {

/// Every function, routed through any layers to the driver that owns its handle:
/// `calls.clFinish(queue)`. These are the functions that the loader exports. No slot is null but
/// Direct3D's.
extern const api::Table calls;

}  // namespace anycl::dispatch
