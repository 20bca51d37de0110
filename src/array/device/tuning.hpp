// The numbers that shape kernels. The defaults here suit any device; tuning.cpp refines them by
// vendor, then by device.
#pragma once

#include <cstdint>
#include <limits>

namespace anycl::engine {

struct DeviceTraits;

struct Tuning {
    /// Work-items in a group on a GPU. A power of two.
    std::int64_t group = 256;
    /// The elements for each work-item of a GPU where vectors cannot be loaded.
    std::int64_t items = 4;
    /// The elements for each compute unit below which a costly one gets a work-item of its own.
    std::int64_t saturating_elements = 8192;
    /// The groups for each compute unit among which a reduction is shared out.
    std::int64_t reduce_groups = 8;
    /// The work-items of a scan's group, and about the bytes of its tile for each.
    std::int64_t scan_group = 256;
    std::int64_t scan_bytes = 28;
    /// The work-items for each compute unit among which a scan of columns is shared out.
    std::int64_t scan_columns = 1024;
    /// How often a scan asks for another group's total before it works that out itself.
    std::int64_t scan_spin_limit = 4096;

    /// The fewest elements in the result of a matrix product for which tiles are used.
    std::int64_t min_tiled_product = 32;
    /// Each work-item of a GPU sums a square of such a result. The bytes in its side, a power of
    /// two.
    std::int64_t product_item_bytes = 32;
    /// The groups for each compute unit up to which a product's depth is split.
    std::int64_t product_groups = 4;
    /// The largest tile of a product on a CPU.
    std::int64_t product_block_rows = 192;
    std::int64_t product_block_columns = 512;

    /// The longest row that one group sorts by a network.
    std::int64_t sort_network = 4096;
    /// Work-items in a group of a radix sort. A power of two.
    std::int64_t sort_group = 256;
    /// The keys for each of them, and the same where they have values or 64 bits.
    std::int64_t sort_items = 12;
    std::int64_t sort_heavy_items = 8;
    /// The groups for each compute unit among which the keys are shared out.
    std::int64_t sort_groups = 6;
    /// Whether tiles learn their place from their predecessors, which spares a read of the keys.
    bool sort_uses_onesweep = false;
    /// How many predecessors a tile asks at once, and how often before it does their sums itself.
    std::int64_t sort_looks = 4;
    std::int64_t sort_spin_limit = 1024;

    /// Whether the structs that kernels copy must have no padding. Nor does one start with a byte.
    bool avoids_padding = false;
    /// Whether the compiler must not be told that pointers are `restrict`.
    bool drops_restrict = false;
    /// The threads that share a large transfer.
    std::int64_t transfer_threads = 8;

    /// The rounds that all the loops of a work-item may make together.
    std::int64_t max_loop_iterations = std::numeric_limits<std::int64_t>::max();
    /// On a CPU, how many simple elements one is worth at least, where each may have a loop.
    std::int64_t min_cost = 1;
    /// On a CPU, whether a work-item draws many random numbers.
    bool draws_in_chunks = true;
    /// On a CPU, the least work for which another thread is woken, in elements.
    std::int64_t min_chunk_size = 1 << 15;
    /// On a CPU, the runs for each core. More than one evens out the cores' speeds.
    std::int64_t chunks_per_core = 8;
    /// On a CPU, whether a row is reduced in a vector of partial results.
    bool reduce_in_lanes = true;
    /// On a CPU, the bytes of the neighbouring outputs that a work-item reduces at once.
    std::int64_t reduce_tile_bytes = 16384;
    /// On a CPU, the longest row that one work-item sorts alone.
    std::int64_t sort_row = 1 << 15;
    /// On a CPU, the keys of one digit that are stored together, and the room for all digits'
    /// lines.
    std::int64_t sort_buffer_keys = 64;
    std::int64_t sort_buffer_bytes = 1 << 17;
};

Tuning tuning_for(const DeviceTraits& traits);

/// Refuses work for which one work-item would loop longer than the device lets it.
void require_loop_iterations(const DeviceTraits& traits, std::int64_t iterations);

}  // namespace anycl::engine
