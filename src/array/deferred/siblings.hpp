// Finds the pending ops that are cheap to compute along with a kernel, as they share its inputs.
#pragma once

#include <vector>

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

/// Returns further roots for a plan that has no prerequisites, in the order of their calls. They
/// are only likely to fit.
std::vector<PendingOp*> find_siblings(const FusionPlan& plan);

}  // namespace anycl::engine
