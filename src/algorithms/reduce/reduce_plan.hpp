// Divides a reduction among work-items, which fixes the order of its operations.
#pragma once

#include <cstdint>

#include "array/device/traits.hpp"

namespace anycl::engine {

/// One work-item reduces a row of up to this length alone.
inline constexpr std::int64_t longest_short_row = 16;

/// This matches the struct anycl_plan in reduce.cl.
struct ReducePlan {
    std::int64_t outputs = 1;
    std::int64_t splits = 1;
    std::int64_t lanes = 1;
    std::int64_t tile = 1;
    std::int64_t merges = 0;
};

struct ReduceLaunch {
    ReducePlan plan;
    std::int64_t groups = 1;
    std::int64_t group = 1;
};

/// The sizes of a reduction. Together with the device they decide the splits and the lanes.
struct ReduceSizes {
    std::int64_t outputs = 1;
    /// The number of elements that each output reduces.
    std::int64_t count = 1;
    /// Whether neighbouring elements in memory belong to one output.
    bool along_rows = true;
    std::int64_t vector_width = 1;
};

/// Plans the first launch of the GPU variant, for work-groups of `group` work-items.
ReduceLaunch plan_gpu_reduction(const DeviceTraits& traits, const ReduceSizes& sizes,
                                std::int64_t group);
/// Plans the first launch of the CPU variant. `split_cost` is the cost of an element that decides
/// the splits. The true `cost` and `max_tile` only decide which work-item takes what.
ReduceLaunch plan_cpu_reduction(const DeviceTraits& traits, const ReduceSizes& sizes,
                                std::int64_t split_cost, std::int64_t cost, std::int64_t max_tile);
/// Plans the launch that merges the partial results of `first`.
ReduceLaunch plan_merge(const DeviceTraits& traits, const ReduceLaunch& first);

}  // namespace anycl::engine
