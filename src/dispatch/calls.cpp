#include "dispatch/calls.hpp"

#include "dispatch/forward.hpp"

namespace anycl::dispatch {

constinit const api::Table calls{
#define ANYCL_FUNCTION(name, ...) entry<&api::Table::name>,
#define ANYCL_DIRECT3D(name) ANYCL_FUNCTION(name, 0)
#include "api/functions.def"
};

}  // namespace anycl::dispatch
