#include "algorithms/linalg/pipeline_program.hpp"

#include "algorithms/linalg/product_trial.hpp"
#include "runtime/call.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view pipeline_ptx_source =
#include "pipeline_ptx.cl.inc"
    ;
constexpr std::string_view pipeline_slabs_source =
#include "pipeline_slabs.cl.inc"
    ;
constexpr std::string_view pipeline_fma_source =
#include "pipeline_fma.cl.inc"
    ;
constexpr std::string_view pipeline_mma_source =
#include "pipeline_mma.cl.inc"
    ;
constexpr std::string_view pipeline_store_source =
#include "pipeline_store.cl.inc"
    ;
constexpr std::string_view pipeline_source =
#include "pipeline.cl.inc"
    ;

/// Tiles are numbered in bands of this many rows.
constexpr std::int64_t pipeline_band = 16;

/// Returns the local memory of all stages. An operand that is transposed by its copy has a vector
/// of padding in each row.
std::int64_t ring_bytes(const PipelineVariant& variant, DType dtype) {
    const PipelineTile& tile = variant.tile;
    const int padded = variant.uses_tensor_cores ? 0
                                                 : int{variant.is_left_dense_in_depth} +
                                                       int{variant.is_right_dense_in_depth};
    return tile.stages * tile.slab *
           ((tile.rows() + tile.columns()) * dtype.size() + std::int64_t{16} * padded);
}

/// Returns a program without kernels on any failure, so that the failure is cached too.
CompiledProgram build_and_try(const ProductLaunch& launch, const PipelineVariant& variant,
                              const Defines& sizes) {
    const PipelineTile& tile = variant.tile;
    const std::string algorithm =
        text::concat(pipeline_ptx_source, pipeline_slabs_source,
                     variant.uses_tensor_cores ? pipeline_mma_source : pipeline_fma_source,
                     pipeline_store_source, pipeline_source);
    const std::optional<CompiledProgram> compiled = runtime::if_known(
        [&] { return launch.stream.device_state().build(launch.source(algorithm, sizes)); });
    // This depth goes round the ring, and ends within a vector.
    const std::int64_t depth = (tile.stages + 2) * tile.slab + 3;
    const bool is_right =
        compiled &&
        passes_product_trial(launch, compiled->kernels[0],
                             {tile.group(), tile.rows(), tile.columns(), depth,
                              variant.is_left_dense_in_depth, variant.is_right_dense_in_depth});
    return is_right ? *compiled : CompiledProgram{};
}

}  // namespace

std::shared_ptr<const CompiledProgram> pipeline_program(const ProductLaunch& launch,
                                                        const PipelineVariant& variant) {
    const DeviceTraits& traits = launch.stream.traits();
    const std::int64_t ring = ring_bytes(variant, launch.dtype);
    if (ring > traits.local_memory) return nullptr;
    const Defines sizes{{"COMPUTE_CAPABILITY", traits.compute_capability},
                        {"ELEMENT_SIZE", launch.dtype.size()},
                        {"TENSOR_CORES", variant.uses_tensor_cores},
                        {"LEFT_DENSE_IN_DEPTH", variant.is_left_dense_in_depth},
                        {"RIGHT_DENSE_IN_DEPTH", variant.is_right_dense_in_depth},
                        {"WARPS_DOWN", variant.tile.warps_down},
                        {"WARPS_ACROSS", variant.tile.warps_across},
                        {"WARP_ROWS", variant.tile.warp_rows},
                        {"WARP_COLUMNS", variant.tile.warp_columns},
                        {"SLAB", variant.tile.slab},
                        {"STAGES", variant.tile.stages},
                        {"RING_BYTES", ring},
                        {"BAND", pipeline_band}};
    const auto compiled =
        launch.stream.device_state().cached(launch.key("pipelined product", sizes),
                                            [&] { return build_and_try(launch, variant, sizes); });
    return compiled->kernels.empty() ? nullptr : compiled;
}

}  // namespace anycl::engine
