#include "dispatch/calls.hpp"

#include "dispatch/layers.hpp"

namespace anycl::dispatch {

constinit const api::Table calls{
#define ANYCL_FUNCTION(name, ...) &Layered<&api::Table::name>::call,
#define ANYCL_DIRECT3D(name) ANYCL_FUNCTION(name, 0)
#include "api/functions.def"
};

}  // namespace anycl::dispatch
