#include "algorithms/sort/bin_sums.hpp"

#include <algorithm>
#include <bit>

#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/sort/order.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/codegen/elementwise.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view bin_sums_source =
#include "bin_sums.cl.inc"
    ;

/// Each node of the sum tree adds this many nodes of the level below.
constexpr std::int64_t tree_fan_in = 64;
/// Rows of totals are padded by this many elements, to avoid false sharing between cores.
constexpr std::int64_t row_padding = 32;

std::int64_t first_of(const Array& array) { return array.offset() / array.dtype().size(); }

std::shared_ptr<const CompiledProgram> bin_sums_program(DeviceState& device_state, bool is_for_gpu,
                                                        DType number, DType total,
                                                        bool is_weighted) {
    return device_state.program(CacheKey("bin sums", is_for_gpu, number, total, is_weighted), [&] {
        return ProgramSource{
            text::concat("#define ANYCL_GPU ", is_for_gpu, "\n#define ANYCL_WEIGHTED ", is_weighted,
                         "\ntypedef ", device_type(number), " anycl_number;\ntypedef ",
                         device_type(total), " anycl_total;\n", bin_sums_source),
            {"anycl_sum_by_bin"}};
    });
}

/// In the CPU variant each work-item clears all the bins, and takes up to eight numbers for each.
/// With many bins, that would exceed the device's loop limit.
bool needs_gpu_kernels(const Array& numbers, std::int64_t bins) {
    const DeviceTraits& traits = stream_of(numbers.placement()).traits();
    return traits.uses_gpu_kernels || bins > traits.tuning.max_loop_iterations / 16;
}

/// `weights` may be null.
Array sum_on_cpu(const Array& numbers, std::int64_t bins, const Array& weights) {
    const Stream& stream = stream_of(numbers.placement());
    const bool is_weighted = weights.storage() != nullptr;
    const DType total = is_weighted ? weights.dtype() : DType::int64;
    const std::int64_t count = numbers.size();
    const std::int64_t chunks =
        std::clamp<std::int64_t>(count / (4 * bins), 1, chunk_count(stream.traits(), count));
    const std::int64_t row = bins + row_padding;
    const Array totals = scratch(numbers.placement(), chunks * row, total);
    launch(stream,
           bin_sums_program(stream.device_state(), false, numbers.dtype(), total, is_weighted)
               ->kernels[0],
           chunks, 1,
           {reading(numbers), first_of(numbers), count, bins, writing(totals), row,
            reading(weights), first_of(weights)});
    return sum(totals.reshape({chunks, row}).slice({Slice{}, Slice{0, bins}}), {.axes = 0});
}

Array count_on_gpu(const Array& numbers, std::int64_t bins) {
    const Stream& stream = stream_of(numbers.placement());
    const DeviceTraits& traits = stream.traits();
    const auto compiled =
        bin_sums_program(stream.device_state(), true, numbers.dtype(), DType::int64, false);
    const std::int64_t count = numbers.size();
    const std::int64_t group = std::min(traits.tuning.group, compiled->max_group_size);
    const std::int64_t local_bins = std::min(bins, traits.local_memory / 6);
    // Each work-group gets enough numbers to repay its local counters, but too few to overflow
    // them.
    const std::int64_t groups =
        std::max(std::min(traits.compute_units * traits.tuning.sort_groups,
                          divide_up(count, 4 * std::max(group, local_bins))),
                 divide_up(count, std::int64_t{1} << 31));
    Array totals = zeros(numbers.placement(), bins, DType::int64);
    launch(stream, compiled->kernels[0], groups, group,
           {reading(numbers), first_of(numbers), count, bins, writing(totals),
            static_cast<cl_uint>(local_bins),
            local_memory<cl_uint>(static_cast<std::size_t>(local_bins))});
    return totals;
}

/// Returns the levels of the sum tree above `base`, concatenated. A level omits an incomplete last
/// sum.
Array sum_tree_above(const Array& base) {
    std::vector<Array> levels;
    for (Array level = base; level.size() >= tree_fan_in; levels.push_back(level)) {
        const std::int64_t sums = level.size() / tree_fan_in;
        level = sum(level.slice(Slice{0, sums * tree_fan_in}).reshape({sums, tree_fan_in}),
                    {.axes = 1});
    }
    return levels.empty() ? base : concatenate(levels);
}

/// Atomics would add in an unpredictable order, so the weights are sorted by bin. A tree of partial
/// sums then gives the sum of each bin's range in a few steps, however long the range is.
Array weigh_on_gpu(const Array& numbers, std::int64_t bins, const Array& weights) {
    const Placement& placement = numbers.placement();
    const DType number = numbers.dtype();
    const DType total = weights.dtype();
    const std::int64_t count = numbers.size();
    const Array sorted = scratch(placement, count, number);
    const Array base = scratch(placement, count, total);
    sort_rows({numbers, sorted, weights, base,
               static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(bins)))});

    const KernelSpec& spec = built_in_spec(CacheKey("weigh", number, total), [&](KernelSpec& made) {
        made.add(ParameterKind::pointer, Intent::in, "sorted", number).value("count", DType::int64);
        made.add(ParameterKind::pointer, Intent::in, "level", total)
            .add(ParameterKind::pointer, Intent::in, "above", total);
        made.write("out", total).name = "anycl_weigh_bins";
        made.declare(text::concat("#define ANYCL_FAN ", tree_fan_in, '\n'));
        declare_order(made, number).body(R"(
            long first = anycl_search(sorted, count, i, false);
            long end = (anycl_ordered)i == i ? anycl_search(sorted, count, i, true) : first;
            for (out = 0; first < end; first /= ANYCL_FAN, end /= ANYCL_FAN) {
                while (first < end && first % ANYCL_FAN != 0) out += level[first++];
                while (first < end && end % ANYCL_FAN != 0) out += level[--end];
                level = above;
                above += count /= ANYCL_FAN;
            }
        )");
    });
    Array totals(placement, bins, total);
    launch_elementwise(spec, placement, totals.shape(),
                       {sorted, count, base, sum_tree_above(base), totals});
    return totals;
}

}  // namespace

Array sum_by_bin(const Array& numbers, std::int64_t bins) {
    if (numbers.size() == 0 || bins == 0) return zeros(numbers.placement(), bins, DType::int64);
    return needs_gpu_kernels(numbers, bins) ? count_on_gpu(numbers.contiguous(), bins)
                                            : sum_on_cpu(numbers.contiguous(), bins, {});
}

Array sum_by_bin(const Array& numbers, std::int64_t bins, const Array& weights) {
    if (numbers.size() == 0 || bins == 0) return zeros(numbers.placement(), bins, weights.dtype());
    return needs_gpu_kernels(numbers, bins) ? weigh_on_gpu(numbers, bins, weights)
                                            : sum_on_cpu(numbers.contiguous(), bins, weights);
}

}  // namespace anycl::engine
