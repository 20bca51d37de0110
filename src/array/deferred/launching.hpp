// Launches the kernel of a FusionPlan, and gives its results their memory.
#pragma once

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

/// Whether the plan's root is an update that will write into the memory of its base. No op that
/// reads the base may then stay pending.
bool overwrites_base(const FusionPlan& plan);

/// Launches a plan that has no prerequisites, and retires the ops that it stores. Returns false if
/// a reduction declines. Then, and if it throws, the ops stay pending and can be launched again.
bool launch_plan(const FusionPlan& plan);

}  // namespace anycl::engine
