#include "algorithms/reduce/reduce_plan.hpp"

#include <algorithm>

#include "array/codegen/strided_indexer.hpp"

namespace anycl::engine {
namespace {

/// A chain is the vectors that a work-item adds serially. Its length bounds the rounding error.
constexpr std::int64_t longest_gpu_chain = 512;
constexpr std::int64_t usual_gpu_chain = 64;
constexpr std::int64_t shortest_gpu_chain = 16;
/// So many lanes of vectors read a whole cache line.
constexpr std::int64_t fewest_lanes = 8;
/// A GPU's work-item gets at least this many vectors, whose loads overlap in time.
constexpr std::int64_t vectors_per_lane = 4;
constexpr std::int64_t longest_cpu_column = 1 << 14;
/// A narrower tile of columns would waste most of each cache line that is prefetched.
constexpr std::int64_t narrowest_cpu_tile = 256;
/// This minimum keeps the partial results under a hundredth of the input.
constexpr std::int64_t shortest_split = 512;
/// So many work-items of a GPU run in lockstep, and so should touch neighbouring memory.
constexpr std::int64_t warp = 32;

std::int64_t limited_splits(std::int64_t wanted, std::int64_t count) {
    return std::max<std::int64_t>(std::min(wanted, count / shortest_split), 1);
}

}  // namespace

ReduceLaunch plan_gpu_reduction(const DeviceTraits& traits, const ReduceSizes& sizes,
                                std::int64_t group) {
    const std::int64_t outputs = sizes.outputs;
    const std::int64_t vectors = sizes.count / sizes.vector_width;
    const std::int64_t wanted_groups = traits.compute_units * traits.tuning.reduce_groups;
    std::int64_t lanes = bit_ceil(divide_up(vectors, vectors_per_lane));
    if (sizes.along_rows) {
        // Merging lanes takes barriers, so rows that fill the device twice over get fewer lanes.
        const std::int64_t needed =
            std::max({fewest_lanes, divide_up(2 * wanted_groups * group, outputs),
                      divide_up(vectors, usual_gpu_chain)});
        lanes = sizes.count <= longest_short_row ? 1 : std::min(lanes, bit_ceil(needed));
    } else {
        // Lanes make up for too few outputs, but leave a warp's width of neighbours.
        lanes = std::min({lanes, bit_ceil(divide_up(wanted_groups * group, outputs)),
                          std::max<std::int64_t>(group / std::min(warp, bit_ceil(outputs)), 1)});
    }
    lanes = std::min(lanes, group);
    const std::int64_t tiles = divide_up(outputs, group / lanes);
    std::int64_t splits = std::min(wanted_groups / tiles, vectors / (lanes * shortest_gpu_chain));
    // Whole rounds of loads leave no work-item a tail of single ones.
    const std::int64_t rounds = divide_up(vectors, lanes * vectors_per_lane);
    if (splits > 1) splits = divide_up(rounds, divide_up(rounds, splits));
    splits =
        limited_splits(std::max(splits, divide_up(vectors, lanes * longest_gpu_chain)), vectors);
    return {{outputs, splits, lanes}, tiles * splits, group};
}

ReduceLaunch plan_cpu_reduction(const DeviceTraits& traits, const ReduceSizes& sizes,
                                std::int64_t split_cost, std::int64_t cost, std::int64_t max_tile) {
    const auto& [outputs, count, along_rows, vector_width] = sizes;
    const std::int64_t elements = outputs * std::max<std::int64_t>(count, 1);
    const std::int64_t usual_tile =
        along_rows ? 1 : std::max<std::int64_t>(traits.tuning.reduce_tile_bytes / 4, 1);
    std::int64_t splits =
        divide_up(chunk_count(traits, elements * split_cost), divide_up(outputs, usual_tile));
    if (!along_rows) splits = std::max(splits, divide_up(count, longest_cpu_column));
    splits = limited_splits(splits, count);

    const std::int64_t chunks = chunk_count(traits, elements * cost);
    std::int64_t tile = 1;
    if (!along_rows) {
        const std::int64_t tiles = divide_up(std::min(chunks, 2 * traits.compute_units), splits);
        tile = std::min(std::max(divide_up(outputs, tiles), narrowest_cpu_tile), max_tile);
    }
    return {{outputs, splits, 1, tile}, std::min(chunks, divide_up(outputs, tile) * splits), 1};
}

ReduceLaunch plan_merge(const DeviceTraits& traits, const ReduceLaunch& first) {
    ReduceLaunch merge = first;
    ReducePlan& plan = merge.plan;
    plan.merges = 1;
    if (traits.uses_gpu_kernels) {
        // A kernel that merges in its last work-group keeps its lanes, and this order must match.
        if (plan.lanes != first.group) plan.lanes = std::min(bit_ceil(plan.splits), first.group);
        merge.groups = divide_up(plan.outputs, first.group / plan.lanes);
    } else {
        require_loop_iterations(traits, 3 * plan.splits);
        merge.groups = chunk_count(traits, plan.outputs * plan.splits);
    }
    return merge;
}

}  // namespace anycl::engine
