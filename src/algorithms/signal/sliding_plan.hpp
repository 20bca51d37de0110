// What the kernels of the sliding sums share on the host.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "array/device/state.hpp"

namespace anycl::engine {

/// This is `anycl_sliding_plan` in sliding_plan.cl. All its numbers count elements.
struct SlidingPlan {
    cl_long signal_offset;
    cl_long signal_size;
    cl_long taps_offset;
    cl_long taps_stride;
    cl_long taps_size;
    cl_long first;
    cl_long count;
    cl_long tiles;
    cl_long taps_per_split;
};

inline constexpr std::string_view sliding_plan_source =
#include "sliding_plan.cl.inc"
    ;

/// A tile is `group` times `width` neighbouring windows, and a work-group sums it.
struct SlidingTile {
    std::int64_t group;
    std::int64_t width;

    std::int64_t windows() const { return group * width; }
};

struct SlidingKernel {
    std::shared_ptr<const CompiledProgram> compiled;
    SlidingTile tile;
    /// The taps are split at multiples of this.
    std::int64_t block;
    /// The kernel counts so many further taps, which are zeros.
    std::int64_t padding = 0;
};

}  // namespace anycl::engine
