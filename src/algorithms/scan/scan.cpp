#include "algorithms/scan/scan.hpp"

#include <cmath>

#include "algorithms/group/group.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view scan_source =
#include "scan.cl.inc"
    ;
constexpr std::string_view scan_cpu_source =
#include "scan_cpu.cl.inc"
    ;
constexpr std::string_view scan_gpu_source =
#include "scan_gpu.cl.inc"
    ;
constexpr std::string_view scan_columns_source =
#include "scan_columns.cl.inc"
    ;
constexpr std::string_view scan_tiles_source =
#include "scan_tiles.cl.inc"
    ;
constexpr std::string_view scan_look_back_source =
#include "scan_look_back.cl.inc"
    ;

/// Chooses the method for one scan, builds its program and launches its kernels.
class Scanner {
public:
    Scanner(const KernelSpec& spec, const Placement& placement, std::span<const KernelArg> args,
            const ScanOptions& options);
    std::shared_ptr<const Command> run();

private:
    enum class Method { chunks, columns, tiles, look_back };

    /// This mirrors anycl_plan in scan.cl.
    struct Plan {
        std::int64_t rows = 1;
        std::int64_t length = 1;
        std::int64_t splits = 1;
        std::int64_t split_size = 1;
    };

    /// This minimum keeps the partial results under a hundredth of the input.
    static constexpr std::int64_t min_split_size = 512;
    /// A CPU's work-item advances adjacent rows together, and keeps this many bytes of their
    /// totals.
    static constexpr std::int64_t cpu_tile_bytes = 8192;
    static constexpr std::int64_t max_look_back_total_size = 16;
    /// A tile's status has room for the largest total, which also fills a sector of a GPU's cache.
    static constexpr std::int64_t status_stride = max_look_back_total_size / 4;

    bool needs_last() const { return options_.needs_last || options_.before_output; }
    bool may_look_back() const;
    void choose_sizes(std::int64_t max_group_size);
    void split_rows(std::int64_t wanted_tasks);
    void split_into_tiles();
    CompiledProgram build() const;
    std::shared_ptr<const CompiledProgram> program();
    std::shared_ptr<const Command> run_looking_back(const CompiledProgram& compiled) const;

    const KernelSpec& spec_;
    const Placement& placement_;
    const ScanOptions& options_;
    const Stream& stream_;
    const DeviceTraits& traits_;
    StridedIndexer indexer_;
    int kept_ = 0;
    Method method_ = Method::chunks;
    bool along_rows_ = true;
    bool joins_rows_ = false;
    /// This is at least sizeof(anycl_total).
    std::int64_t total_size_;
    Plan plan_;
    std::int64_t items_ = 1;
    std::int64_t group_ = 1;
    std::int64_t groups_ = 1;
};

Scanner::Scanner(const KernelSpec& spec, const Placement& placement,
                 std::span<const KernelArg> args, const ScanOptions& options)
    : spec_(spec),
      placement_(placement),
      options_(options),
      stream_(stream_of(placement)),
      traits_(stream_.traits()),
      indexer_(spec, args, options.shape.product()),
      total_size_(options.accumulator_size) {
    for (std::size_t axis = 0; axis < options.shape.size(); ++axis)
        ((options.axes >> axis & 1) != 0 ? plan_.length : plan_.rows) *= options.shape[axis];
    kept_ = plan_.rows == 1 ? 0 : indexer_.add_axes(options.shape, ~options.axes);
    const int last = indexer_.add_axes(options.shape, options.axes, true) - 1;
    along_rows_ = kept_ == 0 || indexer_.spacing(last) <= indexer_.spacing(kept_ - 1);
    indexer_.classify(along_rows_ ? last : kept_ - 1, false);
    if (traits_.uses_gpu_kernels && !options.is_sequential)
        method_ = along_rows_ ? Method::tiles : Method::columns;
    joins_rows_ = method_ == Method::tiles && kept_ > 0;
    if (joins_rows_ || options.is_segmented || !options.has_neutral) {
        const std::int64_t alignment = std::max<std::int64_t>(total_size_ & -total_size_, 4);
        total_size_ = (divide_up(total_size_, alignment) + 1) * alignment;
    }
}

bool Scanner::may_look_back() const {
    // An in-place scan cannot read a late tile's input again, so it needs a device on which every
    // started work-group makes progress.
    return options_.is_exactly_associative && total_size_ <= max_look_back_total_size &&
           !needs_last() &&
           (traits_.is_nvidia || (traits_.has_int64_atomics && !options_.is_in_place));
}

void Scanner::choose_sizes(std::int64_t max_group_size) {
    if (method_ == Method::chunks) {
        items_ = std::max<std::int64_t>(cpu_tile_bytes / total_size_, 1);
        return;
    }
    items_ = traits_.tuning.scan_bytes / std::max<std::int64_t>(total_size_, 4) | 1;
    group_ = std::min(traits_.tuning.scan_group, max_group_size);
    // Local memory must hold the tile, and the scratch space of two work-group scans.
    while (group_ > 1 &&
           group_ * (items_ + 3) * std::max<std::int64_t>(total_size_, 4) >= traits_.local_memory)
        group_ /= 2;
}

void Scanner::split_rows(std::int64_t wanted_tasks) {
    const std::int64_t splits = std::min(wanted_tasks / plan_.rows, plan_.length / min_split_size);
    // Splitting costs a second pass, which two splits do not repay.
    plan_.split_size = divide_up(plan_.length, splits > 2 ? splits : 1);
    plan_.splits = divide_up(plan_.length, plan_.split_size);
}

void Scanner::split_into_tiles() {
    const std::int64_t tile = group_ * items_;
    const std::int64_t count = plan_.rows * plan_.length;
    // A tile that holds whole rows needs no carry from another tile.
    const bool holds_rows = plan_.length <= tile;
    const std::int64_t split_size = holds_rows ? tile - tile % plan_.length : tile;
    groups_ = divide_up(count, split_size);
    plan_ = {1, count, holds_rows ? 1 : groups_, split_size};
}

CompiledProgram Scanner::build() const {
    DeviceState& device_state = stream_.device_state();
    const bool looks_back = method_ == Method::look_back;
    Defines defines = indexer_.defines();
    defines.insert(defines.end(),
                   {{"KEPT", kept_},
                    {"ITEMS", items_},
                    {"OPERAND_SIZE", options_.accumulator_size},
                    {"JOINS_ROWS", joins_rows_},
                    {"SEGMENTED", options_.is_segmented},
                    {"HAS_NEUTRAL", options_.has_neutral},
                    {"NEEDS_LAST", options_.needs_last},
                    {"LOOKS_BACK", looks_back},
                    {"STATUS_STRIDE", status_stride},
                    {"SPIN_LIMIT", options_.is_in_place ? 0 : traits_.tuning.scan_spin_limit}});
    const std::initializer_list<const char*> passes{"", "_totals", "_carries"};
    if (method_ == Method::chunks)
        return device_state.build(
            source_of(spec_, traits_, defines, text::concat(scan_source, scan_cpu_source), passes));
    const std::string code =
        text::concat(scan_source, scan_gpu_source,
                     method_ == Method::columns ? scan_columns_source : scan_tiles_source,
                     looks_back ? scan_look_back_source : "");
    return build_with_group_operations(
        looks_back ? source_of(spec_, traits_, defines, code, {"", "_clear"})
                   : source_of(spec_, traits_, defines, code, passes),
        device_state, group_);
}

std::shared_ptr<const CompiledProgram> Scanner::program() {
    const bool can_look_back = method_ == Method::tiles && may_look_back();
    // A kernel's largest work-group may be smaller than its device's.
    for (std::int64_t max_group_size = traits_.max_group_size;; max_group_size = group_ / 2) {
        choose_sizes(max_group_size);
        if (can_look_back)
            method_ = plan_.length > group_ * items_ ? Method::look_back : Method::tiles;
        const CacheKey key("scan", spec_.id, indexer_.layout_key(), method_, kept_, group_, items_,
                           options_.is_in_place, options_.is_segmented, options_.has_neutral,
                           options_.needs_last);
        auto compiled = stream_.device_state().cached(key, [&] { return build(); });
        if (compiled->max_group_size >= group_ || traits_.is_nvidia) return compiled;
    }
}

std::shared_ptr<const Command> Scanner::run_looking_back(const CompiledProgram& compiled) const {
    const std::int64_t words = (1 + groups_) * status_stride;
    const Array tile_status = scratch(placement_, words, DType::uint64);
    launch(stream_, compiled.kernels[1], divide_up(words, group_), group_,
           {writing(tile_status), words});
    return indexer_.launch(stream_, compiled.kernels[0], groups_, group_,
                           {plan_, writing(tile_status)}, options_.after);
}

std::shared_ptr<const Command> Scanner::run() {
    const auto compiled = program();
    if (options_.build_only) {
        *options_.build_only = compiled;
        return nullptr;
    }
    if (method_ == Method::chunks) {
        const std::int64_t chunks =
            options_.is_sequential ? 1 : chunk_count(traits_, plan_.rows * plan_.length);
        // Interleaved rows are distributed in blocks that are wide enough to repay a pass over
        // memory.
        split_rows(along_rows_ ? chunks : chunks * std::min(plan_.rows, items_ / 8 + 1));
        // Without float64, a sum drifts with each step in a split and each carry between splits.
        if (plan_.splits > 1 && !traits_.has_float64 && !options_.is_exactly_associative) {
            const auto balanced =
                static_cast<std::int64_t>(std::sqrt(static_cast<double>(plan_.length)));
            split_rows(plan_.rows * std::max(plan_.splits, balanced));
        }
        groups_ = std::min(chunks, plan_.rows * plan_.splits);
        require_loop_iterations(traits_, std::max(plan_.split_size, plan_.splits));
    } else if (method_ == Method::columns) {
        split_rows(traits_.compute_units * traits_.tuning.scan_columns);
        groups_ = divide_up(plan_.rows * plan_.splits, group_);
    } else {
        split_into_tiles();
    }
    if (method_ == Method::look_back) return run_looking_back(*compiled);

    const auto& kernels = compiled->kernels;
    if (plan_.splits == 1 && !needs_last())
        return indexer_.launch(stream_, kernels[0], groups_, group_, {plan_, nullptr},
                               options_.after);
    const Array partials =
        scratch(placement_, plan_.rows * plan_.splits * total_size_, DType::uint8);
    indexer_.launch(stream_, kernels[1], groups_, group_, {plan_, writing(partials)},
                    options_.after);
    if (plan_.splits > 1) {
        indexer_.launch(stream_, kernels[2], method_ == Method::chunks ? 1 : plan_.rows, group_,
                        {plan_, writing(partials)});
    }
    if (options_.before_output) options_.before_output(partials.slice(Slice{-total_size_}));
    return indexer_.launch(stream_, kernels[0], groups_, group_, {plan_, reading(partials)});
}

}  // namespace

void Scan::add_to(KernelSpec& spec) const {
    spec.set("ANYCL_TOTAL", total).set("ANYCL_NEUTRAL", neutral).set("ANYCL_COMBINE", combine);
    spec.body(input).set("ANYCL_FINISH", output).set("ANYCL_INDEX", index);
}

std::shared_ptr<const Command> scan(const KernelSpec& spec, const Placement& placement,
                                    std::span<const KernelArg> args, const ScanOptions& options) {
    if (options.shape.product() == 0) return nullptr;
    return Scanner(spec, placement, args, options).run();
}

}  // namespace anycl::engine
