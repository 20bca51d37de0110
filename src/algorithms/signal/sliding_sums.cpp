#include "algorithms/signal/sliding_sums.hpp"

#include <algorithm>

#include <anycl/array/reductions.hpp>

#include "algorithms/signal/sliding_sums_mma.hpp"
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
/// With fewer taps or products, tensor cores do not repay their larger tiles.
constexpr std::int64_t min_tensor_core_taps = 512;
constexpr std::int64_t min_tensor_core_products = std::int64_t{1} << 24;

SlidingTile sliding_tile_for(const DeviceTraits& traits, DType dtype) {
    // A CPU's sums fill four registers of AVX2, and those of narrow integers fewer.
    if (!traits.uses_gpu_kernels) return {1, std::min<std::int64_t>(128 / dtype.size(), 32)};
    // With an odd width, neighbouring work-items read from different banks of local memory.
    SlidingTile tile{std::min(traits.tuning.group, max_sliding_group), dtype.size() <= 4 ? 15 : 7};
    while (tile.group > 1 &&
           (tile.windows() + 2 * taps_per_block) * dtype.size() > traits.local_memory)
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
                         "\n#define BLOCK ", taps_per_block, '\n', sliding_plan_source,
                         sliding_sums_source),
            {"anycl_sliding_sums"}};
    });
}

SlidingKernel sliding_kernel_for(const Stream& stream, const Array& taps, std::int64_t windows) {
    const DType dtype = taps.dtype();
    if (dtype == DType::float64 && taps.size() >= min_tensor_core_taps &&
        windows >= min_tensor_core_products / taps.size()) {
        if (auto kernel = tensor_core_sliding_kernel(stream.device_state())) return *kernel;
    }
    SlidingTile tile = sliding_tile_for(stream.traits(), dtype);
    auto compiled = sliding_program(stream, dtype, tile);
    while (compiled->max_group_size < tile.group) {
        tile.group = compiled->max_group_size;
        compiled = sliding_program(stream, dtype, tile);
    }
    return {compiled, tile, taps_per_block};
}

/// Too few tiles for the device share the taps out, and their partial sums are added up afterwards.
std::int64_t taps_per_split(const DeviceTraits& traits, const SlidingKernel& kernel,
                            std::int64_t tiles, std::int64_t taps) {
    const std::int64_t tasks =
        traits.compute_units * (traits.uses_gpu_kernels ? 2 * traits.tuning.reduce_groups : 1);
    const std::int64_t shared = divide_up(taps, divide_up(tasks, tiles));
    const std::int64_t allowed = traits.tuning.max_loop_iterations / (4 * kernel.tile.width);
    return divide_up(std::min(shared, allowed), kernel.block) * kernel.block;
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
    const SlidingKernel kernel = sliding_kernel_for(stream, taps, windows.count);
    const std::int64_t tiles = divide_up(windows.count, kernel.tile.windows());
    const std::int64_t padded_taps = taps.size() + kernel.padding;
    const SlidingPlan plan{
        .signal_offset = signal.offset() / dtype.size(),
        .signal_size = signal.size(),
        .taps_offset = taps.offset() / dtype.size(),
        .taps_stride = taps.strides()[0] / dtype.size(),
        .taps_size = taps.size(),
        .first = windows.first,
        .count = windows.count,
        .tiles = tiles,
        .taps_per_split = taps_per_split(stream.traits(), kernel, tiles, padded_taps)};
    const std::int64_t splits = divide_up(padded_taps, plan.taps_per_split);
    const std::int64_t groups = sliding_groups(stream.traits(), plan);
    const Array sums(signal.placement(), {splits, windows.count}, dtype);
    launch(stream, kernel.compiled->kernels[0], splits * groups, kernel.tile.group,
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
