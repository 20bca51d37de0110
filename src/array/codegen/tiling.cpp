#include "array/codegen/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace anycl::engine {
namespace {

/// A smaller array stays in the cache, and would not repay another program.
constexpr std::int64_t fewest_tiled_elements = 1 << 13;
/// A row below this length is too short for vectors, and for a transposed array's tiles.
constexpr std::int64_t short_row = 16;
/// Below this length, the scalar end of a row takes much of a costly body's time on a CPU.
constexpr std::int64_t short_costly_row = 256;
/// A CPU's vectorised loop takes at most this many elements of a costly body at a time.
constexpr std::int64_t simd_step = 32;

/// A CPU transposes square blocks of this side in its registers.
constexpr std::int64_t transposed_block = 8;
constexpr std::int64_t cache_line = 64;

class TilePlanner {
public:
    TilePlanner(StridedIndexer& indexer, const DeviceTraits& traits)
        : indexer_(indexer), traits_(traits), inner_(indexer.rank() - 1) {}

    std::optional<Tiling> transposing_tiles();
    std::optional<Tiling> flat_tiles() const;
    std::optional<Tiling> row_tiles() const;
    std::int64_t columns() const { return indexer_.size(inner_); }

private:
    /// Whether the array's elements are closer together along this dimension than along a row.
    bool runs_along(std::size_t slot, int dimension) const {
        const std::int64_t step = std::abs(indexer_.stride(dimension, slot));
        return step != 0 && step < std::abs(indexer_.stride(inner_, slot));
    }
    std::optional<int> transposed_dimension() const;
    std::uint32_t arrays_where(const auto& holds) const {
        std::uint32_t arrays = 0;
        for (std::size_t slot = 0; slot < indexer_.array_count(); ++slot)
            arrays |= holds(slot) ? 1U << slot : 0;
        return arrays;
    }
    /// Returns the number of elements in a tile whose buffers fit, which is a power of two.
    std::int64_t capacity(std::uint32_t staged) const;
    Tiling::Grid grid_of(std::int64_t tile_rows, std::int64_t tile_columns) const;

    StridedIndexer& indexer_;
    const DeviceTraits& traits_;
    int inner_;
};

/// Returns the densest dimension of the first array that does not run along the rows.
std::optional<int> TilePlanner::transposed_dimension() const {
    for (std::size_t slot = 0; slot < indexer_.array_count(); ++slot) {
        std::optional<int> densest;
        for (int dimension = 0; dimension < inner_; ++dimension) {
            if (!runs_along(slot, dimension)) continue;
            if (!densest || std::abs(indexer_.stride(dimension, slot)) <
                                std::abs(indexer_.stride(*densest, slot)))
                densest = dimension;
        }
        if (densest) return densest;
    }
    return std::nullopt;
}

std::int64_t TilePlanner::capacity(std::uint32_t staged) const {
    std::int64_t bytes = 0;
    for (std::size_t slot = 0; slot < indexer_.array_count(); ++slot)
        bytes += (staged >> slot & 1) != 0 ? indexer_.element_size(slot) : 0;
    // Half of a GPU's local memory leaves room for the padding.
    std::int64_t room = traits_.tuning.staging_bytes;
    if (traits_.uses_gpu_kernels) room = std::min(room, traits_.local_memory / 2);
    const auto elements = static_cast<std::uint64_t>(room / std::max<std::int64_t>(bytes, 4));
    return static_cast<std::int64_t>(std::bit_floor(elements));
}

Tiling::Grid TilePlanner::grid_of(std::int64_t tile_rows, std::int64_t tile_columns) const {
    const std::int64_t down = divide_up(indexer_.size(inner_ - 1), tile_rows);
    const std::int64_t across = divide_up(columns(), tile_columns);
    std::int64_t count = down * across;
    for (int dimension = 0; dimension < inner_ - 1; ++dimension) count *= indexer_.size(dimension);
    return {
        count, tile_rows, tile_columns, down, reciprocal_of(down), across, reciprocal_of(across)};
}

std::optional<Tiling> TilePlanner::transposing_tiles() {
    // A tiny work-group gains nothing from tiles, and PoCL 3.1 aborts on one of a single work-item.
    if (traits_.uses_gpu_kernels && traits_.tuning.group < 16) return std::nullopt;
    const std::optional<int> dimension = transposed_dimension();
    // A CPU gathers from a few interleaved rows faster than it copies them one by one.
    if (!dimension || (!traits_.uses_gpu_kernels && indexer_.size(*dimension) < transposed_block))
        return std::nullopt;
    // A CPU's loop over a row of the tile does not wrap shifted arrays around.
    const std::uint32_t staged = arrays_where([&](std::size_t slot) {
        return runs_along(slot, *dimension) ||
               (!traits_.uses_gpu_kernels && indexer_.is_shifted(slot));
    });
    const Tuning& tuning = traits_.tuning;
    const std::int64_t fewest = traits_.uses_gpu_kernels ? tuning.group : 2 * simd_step;
    const std::int64_t plane = indexer_.size(*dimension) * columns();
    std::int64_t elements = capacity(staged);
    if (elements < fewest || 2 * plane < fewest) return std::nullopt;

    // A CPU's tile is one cache line of the transposed array high, so that its rows are long enough
    // for the prefetcher. A GPU's is square, and a small plane gets one that it fills.
    std::int64_t rows = 0;
    if (traits_.uses_gpu_kernels) {
        elements = std::min(
            elements, tuning.group * (plane < tuning.group * tuning.items ? 1 : tuning.items));
        rows = std::int64_t{1} << std::countr_zero(static_cast<std::uint64_t>(elements)) / 2;
    } else {
        const auto first_staged = static_cast<std::size_t>(std::countr_zero(staged));
        rows = std::min(
            std::max(short_row, bit_ceil(cache_line / indexer_.element_size(first_staged))),
            elements / short_row);
    }
    // A side that the arrays cannot fill gives way to the other.
    rows = std::max(rows, elements / bit_ceil(columns()));
    rows = std::min(rows, bit_ceil(indexer_.size(*dimension)));
    indexer_.swap_dimensions(*dimension, inner_ - 1);
    return Tiling{.grid = grid_of(rows, elements / rows),
                  .staged = staged,
                  .max_rows = rows,
                  .max_columns = elements / rows};
}

std::optional<Tiling> TilePlanner::flat_tiles() const {
    const std::uint32_t staged = arrays_where([&](std::size_t slot) {
        return indexer_.is_shifted(slot) ||
               indexer_.stride(inner_ - 1, slot) != indexer_.stride(inner_, slot) * columns();
    });
    const std::int64_t elements = capacity(staged);
    std::int64_t rows = elements / columns();
    if (rows > simd_step) rows -= rows % simd_step;
    if (std::min(rows, indexer_.size(inner_ - 1)) * columns() < 2 * simd_step) return std::nullopt;
    return Tiling{.grid = grid_of(rows, columns()),
                  .staged = staged,
                  .max_rows = elements,
                  .max_columns = 1,
                  .is_flat = true};
}

std::optional<Tiling> TilePlanner::row_tiles() const {
    // Fewer arrays gain nothing, and more would not fit the registers. Shifted and narrow arrays
    // are faster with vectors for the outputs alone.
    const auto is_unsuited = [&](std::size_t slot) {
        return indexer_.is_shifted(slot) || indexer_.element_size(slot) < 4;
    };
    if (indexer_.array_count() < 4 || indexer_.array_count() > 8 ||
        arrays_where(is_unsuited) != 0 ||
        indexer_.count() < traits_.compute_units * traits_.tuning.saturating_elements)
        return std::nullopt;
    const std::int64_t items = 2 * traits_.tuning.items;
    for (const std::int64_t rows : {2, 4}) {
        const std::int64_t tile_columns = traits_.tuning.group * items / rows;
        const Tiling::Grid grid = grid_of(rows, tile_columns);
        // Partial tiles may leave an eighth of the work-items idle.
        if (7 * grid.count * rows * tile_columns <= 8 * indexer_.count())
            return Tiling{.grid = grid, .max_rows = rows, .max_columns = tile_columns};
    }
    return std::nullopt;
}

}  // namespace

std::array<std::uint64_t, 2> Tiling::key() const {
    return {std::uint64_t{staged} << 1 | (is_flat ? 1 : 0),
            static_cast<std::uint64_t>(max_rows << 32 | max_columns)};
}

void Tiling::add_defines(Defines& defines) const {
    defines.insert(defines.end(), {{"STAGED", staged},
                                   {"STAGED_COUNT", std::popcount(staged)},
                                   {"TILE_ROWS", max_rows},
                                   {"TILE_COLUMNS", max_columns},
                                   {"FLAT", is_flat}});
}

std::optional<Tiling> plan_tiles(StridedIndexer& indexer, const DeviceTraits& traits,
                                 bool is_costly) {
    if (indexer.rank() < 2 || indexer.count() < fewest_tiled_elements ||
        indexer.array_count() > classified_arrays)
        return std::nullopt;
    TilePlanner planner(indexer, traits);
    const std::int64_t columns = planner.columns();
    if (columns >= short_row) {
        if (auto tiling = planner.transposing_tiles()) return tiling;
    }
    if (traits.uses_gpu_kernels) return is_costly ? std::nullopt : planner.row_tiles();
    const bool has_short_rows = columns < short_row || (is_costly && columns < short_costly_row &&
                                                        columns % simd_step != 0);
    return has_short_rows ? planner.flat_tiles() : std::nullopt;
}

}  // namespace anycl::engine
