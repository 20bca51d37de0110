// Checks a kernel for matrix products before it gets a user's data.
#pragma once

#include "algorithms/linalg/product_launch.hpp"

namespace anycl::engine {

/// Describes what a kernel was built for. Its arguments are those of tiled_product_gpu.cl.
struct ProductTrial {
    std::int64_t group;
    std::int64_t tile_rows;
    std::int64_t tile_columns;
    /// It must be at most 512, so that float16 holds each sum exactly.
    std::int64_t depth;
    bool is_left_dense_in_depth;
    bool is_right_dense_in_depth;
};

/// Whether the kernel, which was built from `launch.source()`, gets a small product exactly right.
/// That product has whole and ragged tiles, and NaNs between its rows. The call blocks, and uses a
/// queue of its own.
bool passes_product_trial(const ProductLaunch& launch, const Kernel& kernel,
                          const ProductTrial& trial);

}  // namespace anycl::engine
