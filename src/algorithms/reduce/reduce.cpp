#include "algorithms/reduce/reduce.hpp"

#include <algorithm>

#include "algorithms/group/group.hpp"
#include "algorithms/reduce/reduce_plan.hpp"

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

/// A GPU's work-item loads this many bytes of the operand with one instruction.
constexpr std::int64_t bytes_per_load = 16;
/// Short rows get a kernel for their length if there are this many elements to repay it.
constexpr std::int64_t fewest_elements_in_fixed_rows = 1 << 18;
/// A graph of more nodes counts as a long map.
constexpr std::int64_t most_nodes_in_short_map = 6;

/// The forms of a kernel that depend on the plan.
struct ReduceForm {
    /// The length of the rows if it is compiled in, and otherwise 0.
    std::int64_t fixed_count = 0;
    /// Whether the last work-group to finish merges the splits, which saves a launch.
    bool merges_at_once = false;
};

/// One reduction on its way to the device.
class Reducer {
public:
    Reducer(const KernelSpec& spec, const Placement& placement, std::span<const KernelArg> args,
            const ReduceCall& call, const ReduceSizes& sizes)
        : spec_(spec),
          placement_(placement),
          stream_(stream_of(placement)),
          traits_(stream_.traits()),
          args_(args),
          call_(call),
          built_in_(call.built_in),
          sizes_(sizes),
          indexer_(spec, args, sizes.count) {
        choose_layout();
    }

    bool run() const;

private:
    bool is_fused() const { return built_in_ && (built_in_->nodes > 1 || parts() > 1); }
    std::int64_t parts() const { return built_in_ ? built_in_->parts : 1; }
    std::int64_t elements() const { return sizes_.outputs * sizes_.count; }
    bool has_long_map() const {
        return built_in_ && (built_in_->nodes > most_nodes_in_short_map || spec_.cost > 1);
    }
    bool has_shifts() const {
        return std::ranges::any_of(args_, [](const KernelArg& arg) { return arg.shifts; });
    }
    /// A CPU takes longer to build a program than to run many small reductions. So these all go
    /// along rows, and those of stored operands share one simple program whatever their strides.
    bool is_small() const {
        return built_in_ && !traits_.uses_gpu_kernels &&
               elements() <= traits_.tuning.min_chunk_size;
    }
    void choose_layout();
    std::int64_t cpu_lanes() const;
    bool buffers_terms() const;
    std::int64_t fixed_width() const;
    std::int64_t widest_group() const;
    std::int64_t cpu_block() const;
    ReduceLaunch plan(std::int64_t group) const;
    bool can_keep_order(const ReduceLaunch& first) const;
    std::int64_t fixed_count(const ReducePlan& plan) const;
    std::int64_t short_rows_per_item() const;
    bool merges_at_once(const ReduceLaunch& first) const;
    ProgramSource source(const ReduceForm& form) const;
    std::shared_ptr<const CompiledProgram> program(const ReduceForm& form) const;
    void launch(const CompiledProgram& compiled, const ReduceLaunch& first,
                const ReduceForm& form) const;

    const KernelSpec& spec_;
    const Placement& placement_;
    const Stream& stream_;
    const DeviceTraits& traits_;
    std::span<const KernelArg> args_;
    const ReduceCall& call_;
    const BuiltInReduction* built_in_;
    ReduceSizes sizes_;
    StridedIndexer indexer_;
    /// The number of the indexer's dimensions that are the output's.
    int kept_ = 0;
    int inner_ = 0;
};

void Reducer::choose_layout() {
    if (built_in_) indexer_.order_axes_by(built_in_->strides);
    kept_ = indexer_.add_axes(call_.shape, ~call_.axes);
    const int last = indexer_.add_axes(call_.shape, call_.axes, call_.keeps_order) - 1;
    sizes_.along_rows = is_small() || indexer_.spacing(last) <= indexer_.spacing(kept_ - 1);
    inner_ = sizes_.along_rows ? last : kept_ - 1;
    indexer_.set_inner(inner_);
    if (is_small() && !is_fused()) return;

    const bool has_vectors = traits_.uses_gpu_kernels && sizes_.along_rows;
    const bool has_fixed_width = built_in_ && !built_in_->is_exact;
    indexer_.classify(inner_, has_vectors && !has_fixed_width);
    if (has_vectors && has_fixed_width && indexer_.spacing(last) == built_in_->item_size)
        indexer_.set_vector_width(std::max<std::int64_t>(bytes_per_load / built_in_->item_size, 1));
    sizes_.vector_width = indexer_.vector_width();
}

/// Returns the largest work-group size whose partial results fit in half of the local memory.
std::int64_t Reducer::widest_group() const {
    std::int64_t group = traits_.tuning.group;
    while (group > 1 && 2 * group * call_.accumulator_size > traits_.local_memory) group /= 2;
    return group;
}

std::int64_t Reducer::cpu_lanes() const {
    if (!traits_.tuning.reduce_in_lanes) return 1;
    return is_small() ? 8 : 32;
}

/// Whether a CPU maps a block in a loop of its own. That extra pass costs as much as a short map,
/// but without it a long map, or one that goes from row to row, would not be vectorised.
bool Reducer::buffers_terms() const {
    if (!built_in_ || !traits_.tuning.reduce_in_lanes) return false;
    return parts() > 1 || has_long_map() || inner_ > kept_ || has_shifts();
}

/// Returns how many terms of a row, or totals of columns, a CPU's work-item holds at once.
std::int64_t Reducer::cpu_block() const {
    if (sizes_.along_rows) return std::max<std::int64_t>(32 * cpu_lanes(), 128);
    return std::clamp<std::int64_t>(traits_.tuning.reduce_tile_bytes / call_.accumulator_size, 1,
                                    4096);
}

ReduceLaunch Reducer::plan(std::int64_t group) const {
    if (traits_.uses_gpu_kernels) return plan_gpu_reduction(traits_, sizes_, group);
    return plan_cpu_reduction(traits_, sizes_, built_in_ ? 1 : spec_.cost,
                              std::max(spec_.cost, spec_.total_cost / 4), cpu_block());
}

/// Whether a fused kernel can follow the plan that each of its reductions would have on its own.
bool Reducer::can_keep_order(const ReduceLaunch& first) const {
    if (traits_.uses_gpu_kernels)
        return parts() == 1 ||
               (first.group == traits_.tuning.group && !traits_.tuning.avoids_padding);
    // The splits take no account of the cost, so they may be too long for a body that loops.
    const std::int64_t longest_split = divide_up(sizes_.count, first.plan.splits);
    return spec_.cost <= cost_of_function ||
           longest_split * spec_.cost <= traits_.tuning.max_loop_iterations / 2;
}

/// Returns the length of the rows if it is to be compiled in, and otherwise 0.
std::int64_t Reducer::fixed_count(const ReducePlan& plan) const {
    const bool has_short_rows = built_in_ && sizes_.along_rows && plan.lanes == 1 &&
                                plan.splits == 1 && sizes_.count <= longest_short_row &&
                                elements() >= fewest_elements_in_fixed_rows;
    if (!has_short_rows) return 0;
    // The CPU variant steps from row to row, which would not wrap a shifted array around.
    return !traits_.uses_gpu_kernels && has_shifts() ? 0 : sizes_.count;
}

/// Returns the number of columns if it is to be compiled in, so that a CPU keeps their totals in
/// registers, and otherwise 0.
std::int64_t Reducer::fixed_width() const {
    const bool has_few_columns = !traits_.uses_gpu_kernels && !sizes_.along_rows && kept_ == 1 &&
                                 sizes_.outputs <= std::min(longest_short_row, cpu_block()) &&
                                 elements() >= fewest_elements_in_fixed_rows && !has_shifts();
    return has_few_columns ? sizes_.outputs : 0;
}

/// Returns how many short rows a GPU's work-item takes, so that it has enough loads in flight.
std::int64_t Reducer::short_rows_per_item() const {
    return std::clamp<std::int64_t>(4 * bytes_per_load / (sizes_.count * built_in_->item_size), 1,
                                    4);
}

/// OpenCL C 1.1 has no fence that reaches other work-groups, but PTX has. Only an in-order queue
/// keeps two kernels from using its counters at once.
bool Reducer::merges_at_once(const ReduceLaunch& first) const {
    return traits_.is_nvidia && traits_.uses_gpu_kernels && built_in_ && stream_.is_in_order() &&
           first.plan.splits > 1 && first.plan.lanes == first.group &&
           sizes_.outputs <= ArrivalCounters::count &&
           group_version(stream_.device_state()) == GroupVersion::ptx;
}

ProgramSource Reducer::source(const ReduceForm& form) const {
    Defines defines = indexer_.defines();
    defines.insert(defines.end(), {{"KEPT", kept_},
                                   {"PART_COUNT", parts()},
                                   {"FINDS_POSITION", built_in_ && built_in_->finds_position},
                                   {"FIXED_COUNT", form.fixed_count},
                                   {"HAS_MERGE_KERNEL", !built_in_}});
    if (traits_.uses_gpu_kernels) {
        defines.insert(defines.end(),
                       {{"GROUP", widest_group()},
                        {"IN_FLIGHT", spec_.cost > 1 ? 2 : 4},
                        {"REPEATS_LOADS", built_in_ && sizes_.along_rows && !form.fixed_count},
                        {"MERGES_AT_ONCE", form.merges_at_once},
                        {"ITEMS", form.fixed_count ? short_rows_per_item() : 1}});
    } else {
        const bool has_hint =
            has_long_map() && spec_.is_vectorizable && !form.fixed_count && !fixed_width();
        defines.insert(
            defines.end(),
            {{"SIMD_ELEMENT", has_hint ? std::clamp<std::int64_t>(built_in_->item_size, 4, 8) : 0},
             {"BLOCK", cpu_block()},
             {"LANES", cpu_lanes()},
             {"BUFFERS_TERMS", buffers_terms()},
             {"FIXED_WIDTH", fixed_width()}});
    }
    const std::string algorithm = text::concat(
        reduce_source, traits_.uses_gpu_kernels ? reduce_gpu_source : reduce_cpu_source);
    return built_in_ ? source_of(spec_, traits_, defines, algorithm)
                     : source_of(spec_, traits_, defines, algorithm, {"", "_merge"});
}

/// Returns null while the build of a fused kernel is postponed.
std::shared_ptr<const CompiledProgram> Reducer::program(const ReduceForm& form) const {
    const CacheKey key("reduce", spec_.id, indexer_.layout_key(), kept_, form.fixed_count,
                       form.merges_at_once, fixed_width(), is_small());
    const auto make_source = [&] { return source(form); };
    DeviceState& device_state = stream_.device_state();
    if (!is_fused() || !built_in_->may_postpone_build)
        return device_state.program(key, make_source);
    return device_state.program_if_ready(key, elements() * (built_in_->nodes + spec_.cost),
                                         make_source);
}

bool Reducer::run() const {
    ReduceLaunch first = plan(widest_group());
    if (is_fused() && !can_keep_order(first)) return false;
    ReduceForm form{fixed_count(first.plan), merges_at_once(first)};
    auto compiled = program(form);
    if (!compiled) return false;
    if (call_.build_only) {
        *call_.build_only = compiled;
        return true;
    }
    // A kernel's largest work-group may be smaller than its device's.
    while (first.group > compiled->max_group_size) {
        if (is_fused()) return false;
        first = plan(compiled->max_group_size);
        form.merges_at_once = false;
        compiled = program(form);
    }
    if (form.fixed_count && traits_.uses_gpu_kernels)
        first.groups = divide_up(sizes_.outputs, first.group * short_rows_per_item());
    launch(*compiled, first, form);
    return true;
}

void Reducer::launch(const CompiledProgram& compiled, const ReduceLaunch& first,
                     const ReduceForm& form) const {
    const Kernel& kernel = compiled.kernels.front();
    if (first.plan.splits == 1) {
        indexer_.launch(stream_, kernel, first.groups, first.group, {first.plan, nullptr},
                        call_.after);
        return;
    }
    const ReduceLaunch merge = plan_merge(traits_, first);
    const Array partials = scratch(
        placement_, sizes_.outputs * first.plan.splits * call_.accumulator_size, DType::uint8);
    if (form.merges_at_once) {
        indexer_.launch(stream_, kernel, first.groups, first.group,
                        {first.plan, writing(partials), stream_.arrival_counters()}, call_.after);
        return;
    }
    indexer_.launch(stream_, kernel, first.groups, first.group, {first.plan, writing(partials)},
                    call_.after);
    indexer_.launch(stream_, compiled.kernels.back(), merge.groups, merge.group,
                    {merge.plan, reading(partials)});
}

}  // namespace

void Reduction::add_to(KernelSpec& spec) const {
    spec.set("ANYCL_TOTAL", total).set("ANYCL_NEUTRAL", neutral).set("ANYCL_COMBINE", combine);
    spec.body(map).set("ANYCL_FINISH", finish);
}

bool reduce(const KernelSpec& spec, const Placement& placement, std::span<const KernelArg> args,
            const ReduceCall& call) {
    ReduceSizes sizes;
    for (std::size_t axis = 0; axis < call.shape.size(); ++axis)
        ((call.axes >> axis & 1) != 0 ? sizes.count : sizes.outputs) *= call.shape[axis];
    return sizes.outputs == 0 || Reducer(spec, placement, args, call, sizes).run();
}

}  // namespace anycl::engine
