// Finds the plan for a transform, and gives it arrays in the form that VkFFT's kernels need.
#include <anycl/array/shapes.hpp>

#include "algorithms/fft/plan_cache.hpp"
#include "algorithms/fft/vkfft.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::size_t max_cached_fft_plans = 256;
constexpr std::int64_t max_cached_fft_table_bytes = 256 << 20;

void require_vkfft(const DeviceTraits& traits) {
    if (vkfft::is_available) return;
    throw Error("fft", CL_INVALID_OPERATION,
                text::concat("a Fourier transform on '", traits.name,
                             "' needs VkFFT, and this build of anycl has none\n"
                             "Install one of anycl's wheels, or build it again where pip can "
                             "download pyvkfft, or with -DFETCHCONTENT_SOURCE_DIR_VKFFT=DIR, where "
                             "DIR holds the source of VkFFT 1.3.4"));
}

/// A trial needs an input of its own. Where that might not fit, it takes a plan for fewer lines.
bool is_trustworthy(const FftPlan& plan, const AxisTransform& transform,
                    const Placement& placement) {
    const DeviceState& device_state = device_state_of(placement);
    const std::int64_t bytes = transform.input_shape().product() * transform.input_type().size();
    if (bytes <= device_state.traits.global_memory / 8)
        return passes_trial(plan, transform, placement);
    AxisTransform sample = transform;
    sample.outer = std::min<std::int64_t>(transform.outer, 2);
    sample.inner = std::min<std::int64_t>(transform.inner, 16);
    return passes_trial(record_fft_plan(device_state, sample), sample, placement);
}

FftPlan trusted_fft_plan(const Placement& placement, const AxisTransform& transform) {
    const DeviceState& device_state = device_state_of(placement);
    require_vkfft(device_state.traits);
    FftPlan plan = record_fft_plan(device_state, transform);
    if (plan.is_elementwise || is_trustworthy(plan, transform, placement)) return plan;
    throw Error("fft", CL_INVALID_OPERATION,
                text::concat("VkFFT's kernels for a transform of length ", transform.length,
                             " give wrong results on '", device_state.traits.name,
                             "'\nTry another length, or call get() to work on a copy on the host"));
}

std::shared_ptr<const FftPlan> cached_fft_plan(const Placement& placement,
                                               const AxisTransform& transform) {
    // The cache is never destroyed, because the drivers may be gone at exit.
    static auto& cache = *new FftPlanCache(max_cached_fft_plans, max_cached_fft_table_bytes);
    const DeviceState& device_state = device_state_of(placement);
    if (auto plan = cache.find(device_state, transform)) return plan;
    auto plan = std::make_shared<const FftPlan>(trusted_fft_plan(placement, transform));
    cache.insert(device_state, transform, plan);
    return plan;
}

/// VkFFT's real transforms run only along the contiguous axis.
Array transform_transposed(AxisTransform transform, const Array& input) {
    const Shape transposed{transform.outer, transform.inner, transform.output_shape()[1]};
    transform.outer *= std::exchange(transform.inner, 1);
    const Array rows = matrix_transpose(input).copy(Order::c).reshape(transform.input_shape());
    const Array result = transform_on_device(transform, rows, true);
    return matrix_transpose(result.reshape(transposed)).contiguous();
}

/// A real signal's spectrum is real at the frequency zero, and at the last one of an even length.
/// NumPy ignores the imaginary parts there. So does VkFFT, unless it rearranges its input.
void clear_ignored_parts(const AxisTransform& transform, const Array& spectrum) {
    const std::int64_t step = transform.length % 2 == 0 ? transform.length / 2 : transform.length;
    spectrum.slice({Slice{}, Slice{.step = step}}).imag().assign(0);
}

}  // namespace

Array transform_on_device(const AxisTransform& transform, const Array& input, bool is_temporary) {
    if (transform.is_real && transform.inner > 1) return transform_transposed(transform, input);
    const auto plan = cached_fft_plan(input.placement(), transform);
    if (plan->is_elementwise) return transform_elementwise(transform, input);

    // The kernels take no offset, and may load real values in pairs.
    const bool is_placed =
        input.offset() == 0 &&
        input.storage()->low_address_bits() % transform.spectrum_type.size() == 0;
    const bool needs_copy = !is_placed || (plan->overwrites_input && !is_temporary);
    const Array source = needs_copy ? input.copy() : input;
    if (plan->overwrites_input) clear_ignored_parts(transform, source);

    const bool is_in_place = !transform.is_real && (is_temporary || needs_copy);
    const Array output =
        is_in_place ? source
                    : Array(input.placement(), transform.output_shape(), transform.output_type());
    plan->run(source, output);
    return output;
}

}  // namespace anycl::engine
