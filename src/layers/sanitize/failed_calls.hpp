// Finds the rule of the specification that a failed call broke.
#pragma once

#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

/// Returns whether drivers answer such a call with that error after a kernel has killed the queue.
bool may_mean_dead_queue(const Call& call);

/// The lock must not be held.
message::Found describe_failure(const Call& call, PlaceId place, State& state);

}  // namespace anycl::layers::sanitize
