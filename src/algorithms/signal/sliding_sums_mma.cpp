#include "algorithms/signal/sliding_sums_mma.hpp"

#include <vector>

#include "algorithms/linalg/pipelined_product.hpp"
#include "array/binding_hooks.hpp"
#include "array/device/submit.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view mma_instruction_source =
#include "pipeline_ptx.cl.inc"
    ;
constexpr std::string_view sliding_mma_source =
#include "sliding_sums_mma.cl.inc"
    ;

/// The kernel's square of 32 by 32 windows is a tile, and its columns shift the taps by up to 31.
constexpr SlidingTile mma_tile{128, 8};
constexpr std::int64_t mma_padding = 31;
constexpr std::int64_t mma_block = 1024;

ProgramSource sliding_mma_program(const DeviceTraits& traits) {
    return {text::concat("#define T double\n#define ANYCL_ELEMENT_SIZE 8",
                         "\n#define ANYCL_INLINE ANYCL_FUNCTION __attribute__((always_inline))",
                         "\n#define ANYCL_COMPUTE_CAPABILITY ", traits.compute_capability,
                         "\n#define GROUP ", mma_tile.group, "\n#define BLOCK ", mma_block, '\n',
                         mma_instruction_source, sliding_plan_source, sliding_mma_source),
            {"anycl_sliding_sums_mma"}};
}

/// Whether the kernel correlates some whole numbers with themselves exactly, at all lags. The call
/// blocks, and uses a queue of its own.
bool passes_sliding_trial(const DeviceState& device_state, const Kernel& kernel) {
    constexpr std::int64_t size = mma_block + 77;
    constexpr std::int64_t count = 2 * size - 1;
    std::vector<double> values;
    for (std::int64_t i = 0; i < size; ++i) values.push_back(static_cast<double>(i * i % 101));
    std::vector<double> expected(count);
    for (std::int64_t i = 0; i < size; ++i) {
        for (std::int64_t k = 0; k < size; ++k) expected[size - 1 + i - k] += values[i] * values[k];
    }

    const SlidingPlan plan{.signal_offset = 0,
                           .signal_size = size,
                           .taps_offset = 0,
                           .taps_stride = 1,
                           .taps_size = size,
                           .first = 1 - size,
                           .count = count,
                           .tiles = divide_up(count, mma_tile.windows()),
                           .taps_per_split = 2 * mma_block};
    std::vector<double> sums(count);
    binding_hooks.run_slow([&] {
        const Context& context = device_state.context_state->context;
        const Queue queue(context, device_state.device);
        const Buffer vector(context, size * sizeof(double));
        const Buffer results(context, count * sizeof(double));
        queue.write(vector, values);
        kernel(queue, Range(plan.tiles * mma_tile.group).local(mma_tile.group), vector, vector,
               results, plan, plan.tiles);
        queue.read(results, sums);
    });
    return sums == expected;
}

/// Returns a program without kernels on any failure, so that the failure is cached too.
CompiledProgram tried_sliding_program(DeviceState& device_state) {
    try {
        CompiledProgram compiled = device_state.build(sliding_mma_program(device_state.traits));
        if (!passes_sliding_trial(device_state, compiled.kernels[0])) return {};
        return compiled;
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

std::optional<SlidingKernel> tensor_core_sliding_kernel(DeviceState& device_state) {
    if (!has_pipelined_product(device_state)) return std::nullopt;
    const auto compiled = device_state.cached(CacheKey("sliding sums on tensor cores"),
                                              [&] { return tried_sliding_program(device_state); });
    if (compiled->kernels.empty()) return std::nullopt;
    return SlidingKernel{compiled, mma_tile, mma_block, mma_padding};
}

}  // namespace anycl::engine
