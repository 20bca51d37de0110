// Decides whether an elementwise kernel works tile by tile, and on which tiles. Tiles pay in three
// cases:
//   - An array is transposed, so that a row of the output touches a cache line of it for each
//     element. Its tiles are staged: they are copied to a buffer in the array's own order.
//   - On a CPU, rows are too short to be vectorised. A tile is then many whole rows in one flat
//     loop, and the arrays that such a loop cannot step through are staged.
//   - On a GPU, many arrays have long rows that cannot be moved as vectors, as in a stencil. A
//     work-item's elements are then at constant offsets, which saves registers for more loads.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "array/codegen/strided_indexer.hpp"

namespace anycl::engine {

struct Tiling {
    /// This is the `anycl_tiling` struct of elementwise_tiles.cl.
    struct Grid {
        std::int64_t count;
        std::int64_t rows;
        std::int64_t columns;
        std::int64_t down;
        std::int64_t down_reciprocal;
        std::int64_t across;
        std::int64_t across_reciprocal;
    };

    /// Returns the values of add_defines() for the key of the compiled program.
    std::array<std::uint64_t, 2> key() const;
    void add_defines(Defines& defines) const;

    Grid grid{};
    std::uint32_t staged = 0;
    /// These two are compiled in. They are powers of two.
    std::int64_t max_rows = 0;
    std::int64_t max_columns = 0;
    bool is_flat = false;
};

/// Returns nothing if tiles would not pay. Otherwise it makes the tiles' rows the indexer's last
/// dimension but one, and so changes the order of the elements. It must follow classify().
std::optional<Tiling> plan_tiles(StridedIndexer& indexer, const DeviceTraits& traits,
                                 bool is_costly);

}  // namespace anycl::engine
