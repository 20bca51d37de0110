#include "array/device/tuning.hpp"

#include <algorithm>

#include "array/device/traits.hpp"
#include "array/errors.hpp"

namespace anycl::engine {
namespace {

struct Refinement {
    bool (*applies)(const Traits& traits);
    void (*refine)(Tuning& tuning);
};

/// Later rows override earlier ones, so a vendor's row precedes those of its devices.
constexpr Refinement refinements[] = {
    {[](const Traits& traits) { return traits.is_nvidia; },
     [](Tuning& tuning) {
         tuning.reduce_groups = 4;
         tuning.scan_group = 128;
         tuning.scan_bytes = 188;
         tuning.product_item_bytes = 64;
         tuning.sort_items = 28;
         tuning.sort_heavy_items = 18;
         tuning.sort_sweeps = true;
     }},
    // It silently ends a work-item's loops after 65535 rounds in all.
    {[](const Traits& traits) { return traits.name.starts_with("llvmpipe"); },
     [](Tuning& tuning) {
         tuning.most_rounds = 65535;
         tuning.least_cost = 32;
         tuning.shortest_run = 1 << 12;
         tuning.sort_row = 1 << 12;
         tuning.product_block_rows = 6;
         tuning.product_block_columns = 16;
         tuning.runs_per_core = 1 << 20;
         tuning.reduce_tile_bytes = 1;
         // Under rusticl 22 it loses all but one of 64-bit lanes.
         tuning.reduce_in_lanes = false;
         // There it also drops the stores of the loop in random.cl.
         tuning.draws_in_runs = false;
     }},
    // In a large group, it may lose members when it copies a struct that has padding.
    {[](const Traits& traits) {
         return traits.name.starts_with("llvmpipe") && traits.is_gpu_shaped;
     },
     [](Tuning& tuning) { tuning.avoids_padding = true; }},
    {[](const Traits& traits) { return traits.name.starts_with("Oclgrind"); },
     [](Tuning& tuning) {
         // It crashes when two threads call it at once.
         tuning.transfer_threads = 1;
         // It cannot run what LLVM makes of `restrict` parameters when it inlines their function.
         tuning.drops_restrict = true;
     }},
};

}  // namespace

Tuning tuning_for(const Traits& traits) {
    Tuning tuning;
    for (const Refinement& refinement : refinements) {
        if (refinement.applies(traits)) refinement.refine(tuning);
    }
    tuning.group = std::min(tuning.group, traits.largest_group);
    return tuning;
}

void require_rounds(const Traits& traits, std::int64_t rounds) {
    if (rounds <= traits.tuning.most_rounds) return;
    refuse(Fault::value, "the array is too large for this operation on '", traits.name,
           "', which silently ends a loop after ", traits.tuning.most_rounds, " rounds");
}

}  // namespace anycl::engine
