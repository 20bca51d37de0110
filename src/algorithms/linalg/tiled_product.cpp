#include "algorithms/linalg/tiled_product.hpp"

#include <algorithm>
#include <bit>

#include <anycl/array/reductions.hpp>

#include "array/codegen/spec_cache.hpp"
#include "array/codegen/strided_indexer.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view product_source =
#include "tiled_product.cl.inc"
    ;
constexpr std::string_view product_cpu_source =
#include "tiled_product_cpu.cl.inc"
    ;
constexpr std::string_view product_gpu_source =
#include "tiled_product_gpu.cl.inc"
    ;

/// With two vectors in each of these rows, the sums and factors fill the sixteen registers of AVX2.
constexpr std::int64_t strip_rows = 6;
constexpr std::int64_t vector_bytes = 32;
/// This is the side of the largest square of sums that fits the registers of a GPU's work-item.
constexpr std::int64_t max_register_tile = 8;
/// A CPU packs this much depth at once, and no task gets less.
constexpr std::int64_t slab_depth = 256;

/// This mirrors anycl_operand in tiled_product.cl.
struct ProductOperand {
    std::int64_t lines;
    std::int64_t line_stride;
    std::int64_t depth_stride;
    std::int64_t tile = 1;
    std::int64_t tiles = 1;

    void cut(std::int64_t size) {
        tile = size;
        tiles = divide_up(lines, size);
    }
    /// Cuts the lines into tiles of about equal size, which is a multiple of `granule`.
    void cut_evenly(std::int64_t max_tile, std::int64_t granule) {
        cut(divide_up(divide_up(lines, divide_up(lines, max_tile)), granule) * granule);
    }
};

/// This mirrors anycl_plan in tiled_product.cl.
struct ProductPlan {
    ProductOperand left;
    ProductOperand right;
    std::int64_t depth;
    std::int64_t split_depth = 0;
    std::int64_t splits = 1;
    std::int64_t tasks = 0;

    std::int64_t tiles() const { return left.tiles * right.tiles; }
    /// Splits the depth among tasks. Both operands must already be cut into tiles.
    void split(std::int64_t products, std::int64_t wanted_tasks, const Tuning& tuning) {
        const std::int64_t wanted = std::max<std::int64_t>(wanted_tasks / (products * tiles()), 1);
        split_depth = divide_up(divide_up(depth, wanted), slab_depth) * slab_depth;
        // Each step in depth may take a few dozen iterations of the kernel's loops.
        split_depth =
            std::min(split_depth, tuning.max_loop_iterations / 64 / slab_depth * slab_depth);
        splits = divide_up(depth, split_depth);
        tasks = products * tiles() * splits;
    }
};

ProductOperand operand_of(const Array& array, std::size_t line_axis, std::size_t depth_axis) {
    const std::int64_t size = array.dtype().size();
    return {array.shape()[line_axis], array.strides()[line_axis] / size,
            array.strides()[depth_axis] / size};
}

/// Returns a view of the first element of each matrix.
Array corners_of(const Array& array) { return array.slice({Ellipsis{}, 0, 0}); }

class TiledProduct {
public:
    TiledProduct(const Array& left, const Array& right)
        : stream_(stream_of(left.placement())),
          dtype_(left.dtype()),
          corners_{corners_of(left), corners_of(right)},
          args_{corners_[0], corners_[1]},
          products_(corners_[0].size()),
          spec_(built_in_spec(CacheKey("product of tiles", dtype_),
                              [&](KernelSpec& made) { describe(made); })),
          indexer_(spec_, args_, products_),
          plan_{operand_of(left, left.ndim() - 2, left.ndim() - 1),
                operand_of(right, right.ndim() - 1, right.ndim() - 2), left.shape().back()} {
        indexer_.add_axes(corners_[0].shape(), all_axes, true);
    }

    Array run() {
        const Array results = stream_.traits().uses_gpu_kernels ? run_on_gpu() : run_on_cpu();
        return plan_.splits == 1 ? results : sum(results, {.axes = -3, .dtype = dtype_});
    }

private:
    void describe(KernelSpec& spec) const {
        spec.add(ParameterKind::address, Intent::in, "left", dtype_)
            .add(ParameterKind::address, Intent::in, "right", dtype_);
        spec.declare(text::concat("#define T ", device_type(dtype_), '\n'));
        spec.name = "anycl_matmul";
        // NumPy's products fuse their multiplications and additions too.
        spec.forbids_contraction = false;
    }

    std::shared_ptr<const CompiledProgram> program(
        std::string_view variant, std::initializer_list<Defines::value_type> sizes) const {
        CacheKey key("tiled product", spec_.id, indexer_.layout_key());
        for (const auto& [name, value] : sizes) key.append(value);
        return stream_.device_state().program(key, [&] {
            Defines defines = indexer_.defines();
            defines.insert(defines.end(), sizes);
            return source_of(spec_, stream_.traits(), defines,
                             text::concat(product_source, variant));
        });
    }

    Array make_results() const {
        Shape shape = corners_[0].shape();
        if (plan_.splits > 1) shape.push_back(plan_.splits);
        shape.push_back(plan_.left.lines);
        shape.push_back(plan_.right.lines);
        return {corners_[0].placement(), shape, dtype_};
    }

    Array run_on_cpu() {
        const DeviceTraits& traits = stream_.traits();
        const std::int64_t lanes = vector_bytes / dtype_.size();
        plan_.left.cut_evenly(traits.tuning.product_block_rows, strip_rows);
        plan_.right.cut_evenly(traits.tuning.product_block_columns, 2 * lanes);
        const std::int64_t steps =
            products_ * plan_.left.lines * divide_up(plan_.right.lines, 2 * lanes) * plan_.depth;
        const std::int64_t chunks = chunk_count(traits, steps * traits.tuning.min_cost);
        plan_.split(products_, std::min(chunks, 2 * traits.compute_units), traits.tuning);

        const auto compiled = program(
            product_cpu_source, {{"ROWS", strip_rows}, {"LANES", lanes}, {"SLAB", slab_depth}});
        const std::int64_t items = std::min(chunks, plan_.tasks);
        Array results = make_results();
        const Array workspace = scratch(results.placement(),
                                        items * slab_depth * (2 * lanes + plan_.left.tile), dtype_);
        indexer_.launch(stream_, compiled->kernels[0], items, 1,
                        {plan_, writing(results), writing(workspace)});
        return results;
    }

    void cut_for_groups(std::int64_t side) {
        const DeviceTraits& traits = stream_.traits();
        const auto cut = [&](std::int64_t each) {
            for (ProductOperand* operand : {&plan_.left, &plan_.right}) {
                const auto needed = static_cast<std::uint64_t>(divide_up(operand->lines, side));
                operand->cut(side *
                             std::min(each, static_cast<std::int64_t>(std::bit_ceil(needed))));
            }
        };
        std::int64_t each =
            std::min(traits.tuning.product_item_bytes / dtype_.size(), max_register_tile);
        while (each > 1 && 2 * side * side * (each + 1) * dtype_.size() > traits.local_memory)
            each /= 2;
        cut(each);
        if (each > 4 && products_ * plan_.tiles() < traits.compute_units) cut(4);
        plan_.split(products_, traits.compute_units * traits.tuning.product_groups, traits.tuning);
    }

    Array run_on_gpu() {
        // A kernel's largest work-group may be smaller than its device's, which only building it
        // shows.
        for (std::int64_t side = 16;; side /= 2) {
            if (side * side > stream_.traits().tuning.group) continue;
            cut_for_groups(side);
            const auto compiled =
                program(product_gpu_source, {{"SIDE", side},
                                             {"ROWS", plan_.left.tile / side},
                                             {"COLUMNS", plan_.right.tile / side}});
            if (side * side > compiled->max_group_size) continue;
            Array results = make_results();
            indexer_.launch(stream_, compiled->kernels[0], plan_.tasks, side * side,
                            {plan_, writing(results)});
            return results;
        }
    }

    const Stream& stream_;
    DType dtype_;
    std::array<Array, 2> corners_;
    std::array<KernelArg, 2> args_;
    std::int64_t products_;
    const KernelSpec& spec_;
    StridedIndexer indexer_;
    ProductPlan plan_;
};

}  // namespace

Array tiled_product(const Array& left, const Array& right) {
    return TiledProduct(left, right).run();
}

}  // namespace anycl::engine
