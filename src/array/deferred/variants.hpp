// Bounds the kernels that a loop builds when its branches make another long graph each time.
#pragma once

#include "array/deferred/fusion_plan.hpp"

namespace anycl::engine {

/// Whether a plan without prerequisites is new, would need a build, and is made of the same kinds
/// of operations as several long graphs before it. Its ops should then run one by one. The plan is
/// remembered, so the answer is no if it recurs.
bool is_one_variant_too_many(const FusionPlan& plan);

}  // namespace anycl::engine
