// The 134 exported functions. Each is a test for detours and a forward, and ends in a tail call.
#include "api/define_function.hpp"
#include "dispatch/layers.hpp"

#define ANYCL_FUNCTION(name, count, ...) \
    ANYCL_DEFINE_FUNCTION(name, count, anycl::dispatch::Layered)
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
