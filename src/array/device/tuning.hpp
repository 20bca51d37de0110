// The kernels' tuning parameters. The defaults here suit any device; tuning.cpp refines them by
// vendor, then by device.
#pragma once

#include <cstdint>
#include <limits>

namespace anycl::engine {

struct DeviceTraits;

struct Tuning {
    /// A GPU's work-group has this many work-items. It is a power of two.
    std::int64_t group = 256;
    /// A GPU's work-item takes this many elements when it cannot load vectors.
    std::int64_t items = 4;
    /// Below this many elements for each compute unit, each costly element gets its own work-item.
    std::int64_t saturating_elements = 8192;
    /// The buffers of an elementwise kernel's tile take at most this many bytes.
    std::int64_t staging_bytes = 16384;
    /// A reduction uses this many work-groups for each compute unit.
    std::int64_t reduce_groups = 8;
    /// A scan's work-group has this many work-items, each with about `scan_bytes` of its tile.
    std::int64_t scan_group = 256;
    std::int64_t scan_bytes = 28;
    /// A scan of columns uses this many work-items for each compute unit.
    std::int64_t scan_columns = 1024;
    /// A scan polls a tile's status this often before it reduces that tile itself.
    std::int64_t scan_spin_limit = 4096;

    /// A matrix product is tiled if its result has at least this many elements.
    std::int64_t min_tiled_product = 32;
    /// On a CPU, any product is tiled if its micro-tiles times its depth are at most this many.
    std::int64_t small_product_steps = 4096;
    /// A GPU's work-item accumulates a square of the result, with this many bytes in a side. It is
    /// a power of two.
    std::int64_t product_item_bytes = 32;
    /// A product's depth is split until there are this many work-groups for each compute unit.
    std::int64_t product_groups = 4;
    /// A product of float32 or float64 is pipelined if it has at least this many multiplications.
    std::int64_t min_pipelined_product = 1 << 22;
    /// On a CPU, a product's tile has at most this many rows and columns.
    std::int64_t product_block_rows = 192;
    std::int64_t product_block_columns = 512;

    /// A work-group sorts rows up to this length with a bitonic network.
    std::int64_t sort_network = 4096;
    /// A radix sort's work-group has this many work-items. It is a power of two.
    std::int64_t sort_group = 256;
    /// Each work-item takes this many keys, or `sort_heavy_items` if the keys have values or 64
    /// bits.
    std::int64_t sort_items = 12;
    std::int64_t sort_heavy_items = 8;
    /// A radix sort uses this many work-groups for each compute unit.
    std::int64_t sort_groups = 6;
    /// Whether to use the Onesweep sort, whose look-back saves one read of the keys in each pass.
    bool sort_uses_onesweep = false;
    /// A tile polls this many predecessors at once, and `sort_spin_limit` times before it counts
    /// their keys itself.
    std::int64_t sort_look_back_window = 4;
    std::int64_t sort_spin_limit = 1024;

    /// These decide when DeviceState::program_if_ready() builds. Their unit is one operation on one
    /// element, on which a CPU's fallback loses about a quarter of a nanosecond.
    /// A single launch with this much work gets its program at once.
    std::int64_t large_work = 1 << 24;
    /// Each launch of a fallback counts as this much more, for the host's time.
    std::int64_t work_of_launch = 1 << 16;
    /// After this much work the build starts in the background.
    std::int64_t work_before_build = 1 << 27;
    /// After this much work the caller waits for the build.
    std::int64_t work_before_wait = 1 << 29;
    /// So many programs are built at once, before any work is left to a fallback.
    std::int64_t eager_builds = 0;
    /// Whether one thread may build while another calls the driver.
    bool builds_in_background = true;
    /// An expression with fewer elements than this may be interpreted.
    std::int64_t max_interpreted_elements = 1 << 20;
    /// On a GPU, the interpreter takes as long over fewer elements as over this many.
    std::int64_t interpreter_latency_elements = 1 << 15;
    /// On a CPU, each of the interpreter's registers holds this many elements.
    std::int64_t interpreter_block = 128;
    /// Whether a kernel's arguments may exceed CL_DEVICE_MAX_PARAMETER_SIZE.
    bool ignores_parameter_limit = false;

    /// Whether the structs that kernels copy must neither have padding nor start with a byte.
    bool avoids_padding = false;
    /// Whether the compiler must not be told that pointers are `restrict`.
    bool drops_restrict = false;
    /// Whether the compiler must not see that a long is a widened int.
    bool hides_widening = false;
    /// This many threads share a large transfer.
    std::int64_t transfer_threads = 8;

    /// All the loops of a work-item may make this many iterations together.
    std::int64_t max_loop_iterations = std::numeric_limits<std::int64_t>::max();
    /// On a CPU, an element whose code may loop costs at least as much as this many simple ones.
    std::int64_t min_cost = 1;
    /// On a CPU, this says whether a work-item draws a whole chunk of random numbers.
    bool draws_in_chunks = true;
    /// On a CPU, a chunk has at least this many elements, which repays waking a thread.
    std::int64_t min_chunk_size = 1 << 15;
    /// On a CPU, each core gets this many chunks. More than one balances the load.
    std::int64_t chunks_per_core = 8;
    /// On a CPU, this says whether a row is reduced in SIMD lanes of partial results.
    bool reduce_in_lanes = true;
    /// On a CPU, a work-item reduces this many bytes of adjacent outputs at once.
    std::int64_t reduce_tile_bytes = 16384;
    /// On a CPU, one work-item sorts a row up to this length alone.
    std::int64_t sort_row = 1 << 15;
    /// On a CPU, a digit's write-combining buffer holds this many keys, and all the buffers take at
    /// most `sort_buffer_bytes`.
    std::int64_t sort_buffer_keys = 64;
    std::int64_t sort_buffer_bytes = 1 << 17;
};

Tuning tuning_for(const DeviceTraits& traits);

/// Throws if one work-item would exceed the device's limit of loop iterations.
void require_loop_iterations(const DeviceTraits& traits, std::int64_t iterations);

}  // namespace anycl::engine
