// Finds the pending ops that are cheap to compute along with a kernel, as they share its inputs.
#pragma once

#include <vector>

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

/// Returns further roots for a plan that has no prerequisites, in the order of their calls. They
/// are only likely to fit.
std::vector<PendingOp*> find_siblings(const FusionPlan& plan);

/// Returns the update, and those just before it that set the same view, or other elements in the
/// same shape, such as the other channels of an image.
std::vector<PendingOp*> run_of_updates(PendingOp& latest);

}  // namespace anycl::engine
