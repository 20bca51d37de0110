// Builds the programs of pipeline.cl.
#pragma once

#include <memory>

#include "algorithms/linalg/product_launch.hpp"

namespace anycl::engine {

/// Holds the sizes that are compiled into pipeline.cl. All but `stages` are powers of two. For
/// float16, the ring must be large enough to hold the tile of results as well.
struct PipelineTile {
    std::int64_t warps_down;
    std::int64_t warps_across;
    std::int64_t warp_rows;
    std::int64_t warp_columns;
    std::int64_t slab;
    std::int64_t stages;

    std::int64_t rows() const { return warps_down * warp_rows; }
    std::int64_t columns() const { return warps_across * warp_columns; }
    std::int64_t group() const { return 32 * warps_down * warps_across; }
};

struct PipelineVariant {
    PipelineTile tile;
    bool uses_tensor_cores;
    bool is_left_dense_in_depth;
    bool is_right_dense_in_depth;
};

/// Returns null if the program does not fit the device, does not build, or fails its trial. Each
/// program is built and tried once for a device.
std::shared_ptr<const CompiledProgram> pipeline_program(const ProductLaunch& launch,
                                                        const PipelineVariant& variant);

}  // namespace anycl::engine
