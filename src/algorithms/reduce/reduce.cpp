#include "algorithms/reduce/reduce.hpp"

#include <bit>

namespace anycl::engine {
namespace {

constexpr std::string_view reduce_source =
#include "reduce.cl.inc"
    ;
constexpr std::string_view reduce_cpu_source =
#include "reduce_cpu.cl.inc"
    ;
constexpr std::string_view reduce_gpu_source =
#include "reduce_gpu.cl.inc"
    ;

/// This matches the struct anycl_plan in reduce.cl.
struct Plan {
    std::int64_t outputs = 1;
    std::int64_t splits = 1;
    std::int64_t lanes = 1;
};

struct Stage {
    Plan plan;
    std::int64_t groups = 1;
    std::int64_t group = 1;
};

/// A chain is the elements that a work-item adds serially. Its length bounds the rounding error.
constexpr std::int64_t longest_gpu_chain = 512;
constexpr std::int64_t shortest_gpu_chain = 16;
/// This matches ANYCL_CHAINS in reduce_gpu.cl.
constexpr std::int64_t loads_in_flight = 4;
constexpr std::int64_t longest_cpu_column = 1 << 14;
/// This minimum keeps the partial results under a hundredth of the input.
constexpr std::int64_t shortest_split = 512;
/// So many work-items of a GPU run in lockstep, and so should touch neighbouring memory.
constexpr std::int64_t warp = 32;

std::int64_t ceiling_power(std::int64_t number) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(number)));
}

Stage gpu_stage(std::int64_t outputs, std::int64_t lanes, std::int64_t splits, std::int64_t group) {
    return {{outputs, splits, lanes}, divide_up(outputs, group / lanes) * splits, group};
}

/// Plans a GPU's first pass. `count` is the number of vectors that each output reduces.
Stage first_gpu_stage(const DeviceTraits& traits, std::int64_t group, std::int64_t outputs,
                      std::int64_t count, bool along_rows) {
    const std::int64_t wanted_groups = traits.compute_units * traits.tuning.reduce_groups;
    std::int64_t lanes = ceiling_power(divide_up(count, loads_in_flight));
    if (!along_rows) {
        // Lanes make up for too few outputs, but leave a warp's width of neighbours.
        lanes =
            std::min({lanes, ceiling_power(divide_up(wanted_groups * group, outputs)),
                      std::max<std::int64_t>(group / std::min(warp, ceiling_power(outputs)), 1)});
    }
    lanes = std::min(lanes, group);
    const std::int64_t tiles = divide_up(outputs, group / lanes);
    std::int64_t splits = std::min(wanted_groups / tiles, count / (lanes * shortest_gpu_chain));
    // Whole rounds of loads leave no work-item a tail of single ones.
    const std::int64_t rounds = divide_up(count, lanes * loads_in_flight);
    if (splits > 1) splits = divide_up(rounds, divide_up(rounds, splits));
    splits = std::max(splits, divide_up(count, lanes * longest_gpu_chain));
    return gpu_stage(outputs, lanes,
                     std::max<std::int64_t>(std::min(splits, count / shortest_split), 1), group);
}

Stage first_cpu_stage(const DeviceTraits& traits, std::int64_t outputs, std::int64_t tiles,
                      std::int64_t count, bool along_rows, std::int64_t cost) {
    const std::int64_t runs =
        chunk_count(traits, outputs * std::max<std::int64_t>(count, 1) * cost);
    std::int64_t splits = divide_up(runs, tiles);
    if (!along_rows) splits = std::max(splits, divide_up(count, longest_cpu_column));
    splits = std::max<std::int64_t>(std::min(splits, count / shortest_split), 1);
    return {{outputs, splits, 1}, std::min(runs, tiles * splits), 1};
}

/// Returns the largest work-group size whose partial results fit in half of the local memory.
std::int64_t group_for(const DeviceTraits& traits, std::int64_t accumulator_size) {
    std::int64_t group = traits.tuning.group;
    while (group > 1 && 2 * group * accumulator_size > traits.local_memory) group /= 2;
    return group;
}

}  // namespace

void Reduction::add_to(KernelSpec& spec) const {
    spec.set("ANYCL_TOTAL", total).set("ANYCL_NEUTRAL", neutral).set("ANYCL_COMBINE", combine);
    spec.body(map).set("ANYCL_FINISH", finish);
}

std::shared_ptr<const Command> reduce(const KernelSpec& spec, const Placement& placement,
                                      std::span<const KernelArg> args, const ReduceCall& call) {
    const Stream& stream = stream_of(placement);
    const DeviceTraits& traits = stream.traits();
    std::int64_t outputs = 1;
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < call.shape.size(); ++axis)
        ((call.axes >> axis & 1) != 0 ? count : outputs) *= call.shape[axis];
    if (outputs == 0) return nullptr;

    StridedIndexer indexer(spec, args, count);
    const int kept = outputs == 1 ? 0 : indexer.add_axes(call.shape, ~call.axes);
    const int last = indexer.add_axes(call.shape, call.axes, call.keeps_order) - 1;
    const bool along_rows = kept == 0 || indexer.spacing(last) <= indexer.spacing(kept - 1);
    indexer.classify(along_rows ? last : kept - 1, traits.uses_gpu_kernels && along_rows);

    const std::int64_t tile =
        std::clamp<std::int64_t>(traits.tuning.reduce_tile_bytes / call.accumulator_size, 1, 4096);
    const std::int64_t widest_group = group_for(traits, call.accumulator_size);
    const CacheKey key("reduce", spec.id, indexer.layout_key(), kept);
    const auto compiled = stream.device_state().program(key, [&] {
        Defines defines = indexer.defines();
        defines.insert(defines.end(), {{"KEPT", kept},
                                       {"GROUP", widest_group},
                                       {"TILE", tile},
                                       {"IN_LANES", traits.tuning.reduce_in_lanes}});
        const auto variant_source = traits.uses_gpu_kernels ? reduce_gpu_source : reduce_cpu_source;
        return source_of(spec, traits, defines, text::concat(reduce_source, variant_source),
                         {"", "_merge"});
    });

    if (call.build_only) {
        *call.build_only = compiled;
        return nullptr;
    }

    const std::int64_t group = std::min(widest_group, compiled->max_group_size);
    const std::int64_t row = along_rows ? 1 : indexer.size(kept - 1);
    const Stage first =
        traits.uses_gpu_kernels
            ? first_gpu_stage(traits, group, outputs, count / indexer.vector_width(), along_rows)
            : first_cpu_stage(traits, outputs, outputs / row * divide_up(row, tile), count,
                              along_rows, spec.cost);
    const std::int64_t splits = first.plan.splits;
    if (splits == 1) {
        return indexer.launch(stream, compiled->kernels[0], first.groups, first.group,
                              {first.plan, nullptr}, call.after);
    }

    if (!traits.uses_gpu_kernels) require_loop_iterations(traits, 3 * splits);
    const Array partials =
        scratch(placement, outputs * splits * call.accumulator_size, DType::uint8);
    indexer.launch(stream, compiled->kernels[0], first.groups, first.group,
                   {first.plan, writing(partials)}, call.after);
    Stage second{first.plan, chunk_count(traits, outputs * splits), 1};
    if (traits.uses_gpu_kernels) {
        second = gpu_stage(outputs, std::min(ceiling_power(splits), group), 1, group);
        second.plan.splits = splits;
    }
    return indexer.launch(stream, compiled->kernels[1], second.groups, second.group,
                          {second.plan, reading(partials)});
}

}  // namespace anycl::engine
