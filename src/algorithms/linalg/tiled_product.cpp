#include "algorithms/linalg/tiled_product.hpp"

#include <algorithm>

#include "algorithms/linalg/product_launch.hpp"

namespace anycl::engine {
namespace {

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
/// More parts of a split depth than this are left to sum(), which rounds better.
constexpr std::int64_t max_splits_added_in_turn = 256;

std::shared_ptr<const CompiledProgram> tiled_program(const ProductLaunch& launch,
                                                     std::string_view variant,
                                                     const Defines& sizes) {
    return launch.stream.device_state().program(launch.key("tiled product", sizes),
                                                [&] { return launch.source(variant, sizes); });
}

Array multiply_on_cpu(ProductLaunch& launch) {
    ProductPlan& plan = launch.plan;
    const DeviceTraits& traits = launch.stream.traits();
    const std::int64_t lanes = vector_bytes / launch.dtype.size();
    plan.left.cut_evenly(traits.tuning.product_block_rows, strip_rows);
    plan.right.cut_evenly(traits.tuning.product_block_columns, 2 * lanes);
    const std::int64_t steps =
        launch.products * plan.left.lines * divide_up(plan.right.lines, 2 * lanes) * plan.depth;
    const std::int64_t chunks = chunk_count(traits, steps * traits.tuning.min_cost);
    plan.split(launch.products, std::min(chunks, 2 * traits.compute_units), traits.tuning);

    const auto compiled = tiled_program(
        launch, product_cpu_source, {{"ROWS", strip_rows}, {"LANES", lanes}, {"SLAB", slab_depth}});
    const std::int64_t items = std::min(chunks, plan.tasks);
    const Array results = launch.make_results(launch.dtype);
    const Array workspace = scratch(
        results.placement(), items * slab_depth * (2 * lanes + plan.left.tile), launch.dtype);
    launch.indexer.launch(launch.stream, compiled->kernels[0], items, 1,
                          {plan, writing(results), writing(workspace), cl_int{0}});
    if (plan.splits == 1 || plan.splits > max_splits_added_in_turn)
        return launch.sum_of_splits(results);

    // The same kernel adds up the parts, which saves building a reduction.
    Array product(results.placement(), launch.result_shape(), launch.dtype);
    launch.indexer.launch(launch.stream, compiled->kernels[0],
                          chunk_count(traits, results.size() * traits.tuning.min_cost), 1,
                          {plan, writing(product), reading(results), cl_int{1}});
    return product;
}

void cut_for_groups(ProductLaunch& launch, std::int64_t side) {
    ProductPlan& plan = launch.plan;
    const DeviceTraits& traits = launch.stream.traits();
    const auto cut = [&](std::int64_t each) {
        for (ProductOperand* operand : {&plan.left, &plan.right}) {
            operand->cut(side * std::min(each, bit_ceil(divide_up(operand->lines, side))));
        }
    };
    std::int64_t each =
        std::min(traits.tuning.product_item_bytes / launch.dtype.size(), max_register_tile);
    while (each > 1 && 2 * side * side * (each + 1) * launch.dtype.size() > traits.local_memory)
        each /= 2;
    cut(each);
    if (each > 4 && launch.products * plan.tiles() < traits.compute_units) cut(4);
    plan.split(launch.products, traits.compute_units * traits.tuning.product_groups, traits.tuning);
}

Array multiply_on_gpu(ProductLaunch& launch) {
    const ProductPlan& plan = launch.plan;
    // A kernel's largest work-group may be smaller than its device's, which only building it
    // shows.
    for (std::int64_t side = 16;; side /= 2) {
        if (side * side > launch.stream.traits().tuning.group) continue;
        cut_for_groups(launch, side);
        const auto compiled = tiled_program(
            launch, product_gpu_source,
            {{"SIDE", side}, {"ROWS", plan.left.tile / side}, {"COLUMNS", plan.right.tile / side}});
        if (side * side > compiled->max_group_size) continue;
        const Array results = launch.make_results(launch.dtype);
        launch.indexer.launch(launch.stream, compiled->kernels[0], plan.tasks, side * side,
                              {plan, writing(results)});
        return launch.sum_of_splits(results);
    }
}

}  // namespace

Array tiled_product(const Array& left, const Array& right) {
    ProductLaunch launch(left, right);
    return launch.stream.traits().uses_gpu_kernels ? multiply_on_gpu(launch)
                                                   : multiply_on_cpu(launch);
}

std::int64_t micro_tiles(std::int64_t rows, std::int64_t columns, DType dtype) {
    return divide_up(rows, strip_rows) * divide_up(columns, 2 * vector_bytes / dtype.size());
}

}  // namespace anycl::engine
