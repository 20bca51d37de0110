// What all kernels of a matrix product share on the host. tiled_product.cl is the device's side.
#pragma once

#include <algorithm>
#include <array>

#include "array/codegen/strided_indexer.hpp"

namespace anycl::engine {

/// A CPU packs this much depth at once, and the depth is split at its multiples.
inline constexpr std::int64_t slab_depth = 256;
/// A task's depth fits an int.
inline constexpr std::int64_t max_split_depth = std::int64_t{1} << 30;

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
    /// Splits the depth among tasks, in multiples of `granule`. Both operands must already be cut
    /// into tiles.
    void split(std::int64_t products, std::int64_t wanted_tasks, const Tuning& tuning,
               std::int64_t granule = slab_depth) {
        const std::int64_t wanted = std::max<std::int64_t>(wanted_tasks / (products * tiles()), 1);
        split_depth = divide_up(divide_up(depth, wanted), granule) * granule;
        // Each step in depth may take a few dozen iterations of the kernel's loops.
        split_depth =
            std::min({split_depth, tuning.max_loop_iterations / 64 / slab_depth * slab_depth,
                      max_split_depth});
        splits = divide_up(depth, split_depth);
        tasks = products * tiles() * splits;
    }
};

/// Holds the plan and the arguments for the product of two non-empty stacks of matrices, which have
/// the same leading axes, placement and type.
class ProductLaunch {
public:
    ProductLaunch(const Array& left, const Array& right);
    ProductLaunch(const ProductLaunch&) = delete;
    ProductLaunch& operator=(const ProductLaunch&) = delete;

    /// Returns the key of the program called `name`, with these definitions.
    CacheKey key(const char* name, const Defines& sizes) const;
    /// Returns the source of a program whose kernel is in `algorithm`.
    ProgramSource source(std::string_view algorithm, const Defines& sizes) const;
    Shape result_shape() const;
    /// Allocates the kernel's output. If the depth is split, its axes are the products, the parts,
    /// the rows and the columns.
    Array make_results(DType result_type) const;
    /// Returns the product, given the kernel's output.
    Array sum_of_splits(const Array& results) const;

private:
    std::array<Array, 2> corners_;
    std::array<KernelArg, 2> args_;
    const KernelSpec& spec_;

public:
    const Stream& stream;
    const DType dtype;
    const std::int64_t products;
    StridedIndexer indexer;
    ProductPlan plan;
};

}  // namespace anycl::engine
