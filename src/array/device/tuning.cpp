#include "array/device/tuning.hpp"

#include <algorithm>

#include "array/device/traits.hpp"
#include "array/errors.hpp"

namespace anycl::engine {
namespace {

struct Refinement {
    bool (*applies)(const DeviceTraits& traits);
    void (*refine)(Tuning& tuning);
};

/// Later rows override earlier ones, so a vendor's row precedes those of its devices.
constexpr Refinement refinements[] = {
    // A build takes no core from a GPU, so it can start early, and the caller need seldom wait.
    {[](const DeviceTraits& traits) { return traits.uses_gpu_kernels; },
     [](Tuning& tuning) {
         tuning.work_of_launch = 1 << 21;
         tuning.work_before_wait = std::int64_t{1} << 32;
     }},
    {[](const DeviceTraits& traits) { return traits.is_nvidia; },
     [](Tuning& tuning) {
         tuning.scan_group = 128;
         tuning.scan_bytes = 188;
         tuning.product_item_bytes = 64;
         tuning.sort_items = 28;
         tuning.sort_heavy_items = 18;
         tuning.sort_uses_onesweep = true;
     }},
    // NVIDIA's compiler takes as long over the interpreter as over eight special kernels.
    {[](const DeviceTraits& traits) { return traits.is_nvidia; },
     [](Tuning& tuning) { tuning.eager_builds = 8; }},
    // A GPU that is given a CPU's kernels reserves their private memory for all of its threads.
    {[](const DeviceTraits& traits) { return traits.is_nvidia; },
     [](Tuning& tuning) { tuning.interpreter_block = 8; }},
    // PoCL's CPU driver reports the least size that OpenCL allows, and allocates each argument
    // apart.
    {[](const DeviceTraits& traits) { return traits.is_pocl_cpu; },
     [](Tuning& tuning) { tuning.ignores_parameter_limit = true; }},
    // Mesa 22 gets the order of a widened int and a constant wrong: (long)-1 < 0 is false.
    {[](const DeviceTraits& traits) { return traits.is_mesa; },
     [](Tuning& tuning) { tuning.hides_widening = true; }},
    // llvmpipe silently ends a work-item's loops after 65535 iterations in all.
    {[](const DeviceTraits& traits) { return traits.name.starts_with("llvmpipe"); },
     [](Tuning& tuning) {
         tuning.max_loop_iterations = 65535;
         tuning.max_interpreted_elements = 0;
         tuning.min_cost = 32;
         // This keeps a tile about as small as a chunk.
         tuning.staging_bytes = 1024;
         tuning.min_chunk_size = 1 << 12;
         tuning.sort_row = 1 << 12;
         tuning.product_block_rows = 6;
         tuning.product_block_columns = 16;
         tuning.chunks_per_core = 1 << 20;
         tuning.reduce_tile_bytes = 1;
         // Under rusticl 22, llvmpipe loses all but one of the 64-bit lanes.
         tuning.reduce_in_lanes = false;
         // Under rusticl 22, it also drops the stores of the loop in random.cl.
         tuning.draws_in_chunks = false;
     }},
    // In a large work-group, llvmpipe may lose members when it copies a struct that has padding.
    {[](const DeviceTraits& traits) {
         return traits.name.starts_with("llvmpipe") && traits.uses_gpu_kernels;
     },
     [](Tuning& tuning) { tuning.avoids_padding = true; }},
    {[](const DeviceTraits& traits) { return traits.name.starts_with("Oclgrind"); },
     [](Tuning& tuning) {
         // Oclgrind crashes when two threads call it at once.
         tuning.transfer_threads = 1;
         tuning.builds_in_background = false;
         // Oclgrind takes the wrong case of a switch on a bit field, as the interpreter has.
         tuning.max_interpreted_elements = 0;
         // Oclgrind cannot run what LLVM makes of the `restrict` parameters of an inlined function.
         tuning.drops_restrict = true;
     }},
};

}  // namespace

Tuning tuning_for(const DeviceTraits& traits) {
    Tuning tuning;
    for (const Refinement& refinement : refinements) {
        if (refinement.applies(traits)) refinement.refine(tuning);
    }
    tuning.group = std::min(tuning.group, traits.max_group_size);
    return tuning;
}

void require_loop_iterations(const DeviceTraits& traits, std::int64_t iterations) {
    if (iterations <= traits.tuning.max_loop_iterations) return;
    refuse(ErrorKind::value, "the array is too large for this operation on '", traits.name,
           "', which silently ends a loop after ", traits.tuning.max_loop_iterations,
           " iterations");
}

}  // namespace anycl::engine
