#include "algorithms/signal/sliding_sums.hpp"

#include <algorithm>

#include <anycl/array/reductions.hpp>

#include "array/codegen/strided_indexer.hpp"
#include "array/device/submit.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view sliding_sums_source =
#include "sliding_sums.cl.inc"
    ;

/// So many taps are summed apart and then added to the total, which keeps rounding errors small.
constexpr std::int64_t taps_per_block = 256;
/// Fewer windows than this would leave most of a tile idle, so a reduction sums them.
constexpr std::int64_t min_tiled_windows = 32;
constexpr std::int64_t max_sliding_group = 128;

/// This is `anycl_sliding_plan` in sliding_sums.cl. All its numbers count elements.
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

/// A tile is `group` times `width` neighbouring windows, of which a work-item sums `width`.
struct SlidingTile {
    std::int64_t group;
    std::int64_t width;
};

SlidingTile sliding_tile_for(const DeviceTraits& traits, DType dtype) {
    // A CPU's sums fill four registers of AVX2, and those of narrow integers fewer.
    if (!traits.uses_gpu_kernels) return {1, std::min<std::int64_t>(128 / dtype.size(), 32)};
    // With an odd width, neighbouring work-items read from different banks of local memory.
    SlidingTile tile{std::min(traits.tuning.group, max_sliding_group), dtype.size() <= 4 ? 15 : 7};
    while (tile.group > 1 &&
           (tile.group * tile.width + 2 * taps_per_block) * dtype.size() > traits.local_memory)
        tile.group /= 2;
    return tile;
}

/// More taps at a time share more of their loads, which are what limits a GPU in float64.
std::int64_t unrolled_taps_for(const DeviceTraits& traits, DType dtype) {
    if (!traits.uses_gpu_kernels) return 1;
    return dtype == DType::float64 ? 16 : 8;
}

const char* kind_macro_of(DType dtype) {
    if (dtype == DType::boolean) return "IS_BOOLEAN";
    if (dtype.is_integer()) return "IS_INTEGER";
    return dtype.kind() == Kind::real ? "IS_REAL" : "IS_COMPLEX";
}

std::shared_ptr<const CompiledProgram> sliding_program(const Stream& stream, DType dtype,
                                                       SlidingTile tile) {
    // Unsigned integers wrap, and give the bits of the signed ones.
    const DType type = dtype.is_integer() ? bits_of(dtype) : dtype;
    return stream.device_state().program(CacheKey("sliding sums", type, tile.group), [&] {
        return ProgramSource{
            text::concat("#define T ", device_type(type), "\n#define ", kind_macro_of(type),
                         "\n#define ANYCL_GPU ", stream.traits().uses_gpu_kernels,
                         "\n#define GROUP ", tile.group, "\n#define WIDTH ", tile.width,
                         "\n#define UNROLLED_TAPS ", unrolled_taps_for(stream.traits(), type),
                         "\n#define BLOCK ", taps_per_block, '\n', sliding_sums_source),
            {"anycl_sliding_sums"}};
    });
}

/// Too few tiles for the device share the taps out, and their partial sums are added up afterwards.
std::int64_t taps_per_split(const DeviceTraits& traits, SlidingTile tile, std::int64_t tiles,
                            std::int64_t taps) {
    const std::int64_t tasks =
        traits.compute_units * (traits.uses_gpu_kernels ? 2 * traits.tuning.reduce_groups : 1);
    const std::int64_t shared = divide_up(taps, divide_up(tasks, tiles));
    const std::int64_t allowed = traits.tuning.max_loop_iterations / (4 * tile.width);
    return divide_up(std::min(shared, allowed), taps_per_block) * taps_per_block;
}

/// On a CPU a work-item takes many tiles, unless the driver limits its loops.
std::int64_t sliding_groups(const DeviceTraits& traits, const SlidingPlan& plan) {
    const bool may_loop = traits.tuning.max_loop_iterations == Tuning().max_loop_iterations;
    if (traits.uses_gpu_kernels || !may_loop) return plan.tiles;
    return std::min(plan.tiles, chunk_count(traits, plan.count * divide_up(plan.taps_size, 8)));
}

Array tiled_sliding_sums(const Array& signal, const Array& taps, SlidingWindows windows) {
    const Stream& stream = stream_of(signal.placement());
    const DType dtype = signal.dtype();
    SlidingTile tile = sliding_tile_for(stream.traits(), dtype);
    auto compiled = sliding_program(stream, dtype, tile);
    while (compiled->max_group_size < tile.group) {
        tile.group = compiled->max_group_size;
        compiled = sliding_program(stream, dtype, tile);
    }

    const std::int64_t tiles = divide_up(windows.count, tile.group * tile.width);
    const SlidingPlan plan{
        .signal_offset = signal.offset() / dtype.size(),
        .signal_size = signal.size(),
        .taps_offset = taps.offset() / dtype.size(),
        .taps_stride = taps.strides()[0] / dtype.size(),
        .taps_size = taps.size(),
        .first = windows.first,
        .count = windows.count,
        .tiles = tiles,
        .taps_per_split = taps_per_split(stream.traits(), tile, tiles, taps.size())};
    const std::int64_t splits = divide_up(taps.size(), plan.taps_per_split);
    const std::int64_t groups = sliding_groups(stream.traits(), plan);
    const Array sums(signal.placement(), {splits, windows.count}, dtype);
    launch(stream, compiled->kernels[0], splits * groups, tile.group,
           {reading(signal), reading(taps), overwriting(sums), plan, cl_long{groups}});
    return splits == 1 ? sums[0] : sum(sums, {.axes = 0, .dtype = dtype});
}

}  // namespace

Array sliding_sums(const Array& signal, const Array& taps, SlidingWindows windows) {
    const bool is_inside = windows.first == 0 && windows.count + taps.size() - 1 <= signal.size();
    if (is_inside && windows.count < min_tiled_windows && taps.size() > taps_per_block) {
        const std::int64_t stride = signal.strides()[0];
        return sum_of_products(signal.as_strided({windows.count, taps.size()}, {stride, stride}),
                               taps, {.axes = 1, .dtype = signal.dtype()});
    }
    return tiled_sliding_sums(signal.contiguous(), taps, windows);
}

}  // namespace anycl::engine
