// Launches the kernel of a FusionPlan, and gives its results their memory.
#pragma once

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

/// Launches a plan that has no prerequisites, and retires the ops that it stores. No other op may
/// read the base of an update, and several updates must not read what they write.
///
/// Returns false if a reduction declines. Then, and if it throws, the ops stay pending.
bool launch_plan(const FusionPlan& plan);

}  // namespace anycl::engine
