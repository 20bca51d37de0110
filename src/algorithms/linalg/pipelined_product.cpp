#include "algorithms/linalg/pipelined_product.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include <anycl/array/shapes.hpp>

#include "algorithms/group/group.hpp"
#include "algorithms/linalg/pipeline_program.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl::engine {
namespace {

/// Holds the tuning for one kind of arithmetic, as measured on an H200. Each tile fits 48 KiB.
struct PipelineTuning {
    bool uses_tensor_cores;
    PipelineTile small;
    std::optional<PipelineTile> large;
    /// For the same work, small tiles take this percentage of the time of large ones.
    std::int64_t small_cost;
    /// Packing an operand pays if the other operand has at least this many lines.
    std::int64_t min_lines_to_pack;
};

constexpr PipelineTuning float16_tuning{
    true, {2, 2, 32, 32, 64, 3}, {{2, 2, 64, 64, 32, 3}}, 138, 0};
constexpr PipelineTuning tf32_tuning{
    true, {2, 2, 32, 32, 16, 4}, {{2, 2, 64, 64, 16, 3}}, 147, 128};
constexpr PipelineTuning float32_tuning{
    false, {2, 2, 32, 32, 8, 4}, {{2, 4, 64, 64, 8, 3}}, 117, 1024};
constexpr PipelineTuning float64_tuning{true, {2, 2, 32, 32, 16, 3}, {}, 100, 128};

/// cp.async and ldmatrix move vectors of this size, which must be aligned.
constexpr std::int64_t copy_bytes = 16;
/// With less depth, a large tile spends too much of its time filling the ring and storing its sums.
constexpr std::int64_t min_large_depth = 128;

const PipelineTuning& pipeline_tuning(DType dtype, bool allows_tf32) {
    if (dtype == DType::float32) return allows_tf32 ? tf32_tuning : float32_tuning;
    return dtype == DType::float16 ? float16_tuning : float64_tuning;
}

/// Describes a stack of matrices as the kernel's copies see it.
struct PipelineOperand {
    Array array;
    std::size_t depth_axis;

    /// Returns the one of the last two axes whose elements lie closer together.
    std::size_t inner_axis() const {
        const std::size_t last = array.ndim() - 1;
        return std::abs(array.strides()[last - 1]) < std::abs(array.strides()[last]) ? last - 1
                                                                                     : last;
    }
    bool is_dense_in_depth() const { return inner_axis() == depth_axis; }

    bool can_be_copied(const PipelineTuning& tuning) const {
        const std::size_t inner = inner_axis();
        const std::int64_t size = array.dtype().size();
        if (array.strides()[inner] != size) return false;
        std::int64_t bits = array.offset() | array.storage()->low_address_bits();
        for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
            // The kernel also forms the addresses of rows that a matrix lacks.
            const bool is_stepped = axis + 2 >= array.ndim() || array.shape()[axis] > 1;
            if (axis != inner && is_stepped) bits |= array.strides()[axis];
        }
        // A copy that transposes moves single elements.
        return bits % (!tuning.uses_tensor_cores && is_dense_in_depth() ? size : copy_bytes) == 0;
    }

    /// Replaces the array by a copy with dense and aligned rows. The padding is never read.
    void pack() {
        const bool is_transposed = inner_axis() + 1 != array.ndim();
        const auto oriented = [&](const Array& matrices) {
            return is_transposed ? swapaxes(matrices, -1, -2) : matrices;
        };
        const Array source = oriented(array);
        // A matrix that is broadcast over the stack is copied once.
        Shape shape = source.shape();
        std::vector<Index> distinct;
        for (std::size_t axis = 0; axis + 2 < shape.size(); ++axis) {
            if (source.strides()[axis] == 0) shape[axis] = 1;
            distinct.emplace_back(Slice{0, shape[axis]});
        }
        const std::int64_t length = shape.back();
        const std::int64_t vector = copy_bytes / array.dtype().size();
        shape[shape.size() - 1] = divide_up(length, vector) * vector;
        const Array packed = scratch(array.placement(), shape.product(), array.dtype())
                                 .reshape(shape)
                                 .slice({Ellipsis{}, Slice{0, length}});
        packed.assign(source.slice(distinct));
        array = oriented(packed.broadcast_to(source.shape()));
    }
};

/// Whether the product is large enough for the pipeline, whose smallest tile is 64 by 64.
bool repays_pipeline(const Array& left, std::int64_t rows, std::int64_t columns) {
    const std::int64_t min_work = stream_of(left.placement()).traits().tuning.min_pipelined_product;
    const bool has_much_work = left.size() >= min_work / columns;
    if (left.dtype() != DType::float16) return has_much_work && std::min(rows, columns) > 32;
    // The portable kernel needs float16 converted, which pays only for a long stack of tiny
    // matrices.
    return !has_much_work || std::max({rows, columns, left.shape().back()}) > 8;
}

/// Whether large tiles finish first, given that the compute units work through whole tiles.
bool prefers_large_tile(const ProductLaunch& launch, const PipelineTuning& tuning) {
    if (!tuning.large || launch.plan.depth < min_large_depth) return false;
    const auto cost_of = [&](const PipelineTile& tile) {
        const std::int64_t tiles = launch.products *
                                   divide_up(launch.plan.left.lines, tile.rows()) *
                                   divide_up(launch.plan.right.lines, tile.columns());
        return divide_up(tiles, launch.stream.traits().compute_units) * tile.rows() *
               tile.columns();
    };
    return cost_of(*tuning.large) * 100 < cost_of(tuning.small) * tuning.small_cost;
}

Array run_pipeline(ProductLaunch& launch, const PipelineTile& tile, const Kernel& kernel,
                   bool may_split) {
    const DeviceTraits& traits = launch.stream.traits();
    ProductPlan& plan = launch.plan;
    plan.left.cut(tile.rows());
    plan.right.cut(tile.columns());
    const bool splits = may_split && launch.products * plan.tiles() <= traits.compute_units;
    plan.split(launch.products, splits ? traits.compute_units * traits.tuning.product_groups : 1,
               traits.tuning, std::max(slab_depth, 32 * tile.slab));
    const bool has_wider_parts = plan.splits > 1 && launch.dtype == DType::float16;
    const Array results = launch.make_results(has_wider_parts ? DType::float32 : launch.dtype);
    launch.indexer.launch(launch.stream, kernel, plan.tasks, tile.group(),
                          {plan, writing(results)});
    return cast_if_needed(launch.sum_of_splits(results), launch.dtype);
}

}  // namespace

bool has_pipelined_product(DeviceState& device_state) {
    return device_state.traits.compute_capability >= 80 && device_state.traits.uses_gpu_kernels &&
           group_version(device_state) == GroupVersion::ptx;
}

std::optional<Array> pipelined_product(const Array& left, const Array& right, bool allows_tf32) {
    const std::size_t last = left.ndim() - 1;
    const std::int64_t rows = left.shape()[last - 1];
    const std::int64_t columns = right.shape()[last];
    if (!repays_pipeline(left, rows, columns)) return std::nullopt;

    const PipelineTuning& tuning = pipeline_tuning(left.dtype(), allows_tf32);
    PipelineOperand first{left, last};
    PipelineOperand second{right, last - 1};
    const bool packs_first = !first.can_be_copied(tuning);
    const bool packs_second = !second.can_be_copied(tuning);
    if ((packs_first && columns < tuning.min_lines_to_pack) ||
        (packs_second && rows < tuning.min_lines_to_pack))
        return std::nullopt;
    if (packs_first) first.pack();
    if (packs_second) second.pack();
    if (!first.can_be_copied(tuning) || !second.can_be_copied(tuning)) return std::nullopt;

    ProductLaunch launch(first.array, second.array);
    const auto multiply_with = [&](const PipelineTile& tile,
                                   bool may_split) -> std::optional<Array> {
        const auto compiled =
            pipeline_program(launch, {tile, tuning.uses_tensor_cores, first.is_dense_in_depth(),
                                      second.is_dense_in_depth()});
        if (!compiled) return std::nullopt;
        return run_pipeline(launch, tile, compiled->kernels[0], may_split);
    };
    if (prefers_large_tile(launch, tuning)) {
        if (auto product = multiply_with(*tuning.large, false)) return product;
    }
    return multiply_with(tuning.small, true);
}

}  // namespace anycl::engine
