#include "array/codegen/elementwise.hpp"

#include <algorithm>

#include "array/codegen/tiling.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view body_source =
#include "elementwise_body.cl.inc"
    ;
constexpr std::string_view plain_kernel_source =
#include "elementwise.cl.inc"
    ;
constexpr std::string_view tiled_kernel_source =
#include "elementwise_tiles.cl.inc"
    ;

/// Operations on registers count for a quarter, as the cost of one includes an element's loads and
/// stores.
std::int64_t element_cost(const KernelSpec& spec) {
    return std::max(spec.cost, spec.total_cost / 4);
}

/// Adds the definitions that shape the CPU variant's loop.
void add_loop_hints(Defines& defines, const KernelSpec& spec, const DeviceTraits& traits) {
    const bool is_costly = element_cost(spec) >= cost_of_function;
    // A vector register is filled with the narrowest array's elements, but a costly body is not
    // repeated for more lanes than floats would fill.
    std::int64_t element = 8;
    for (const Parameter& parameter : spec.parameters) {
        if (parameter.kind == ParameterKind::element) element = std::min(element, parameter.size);
    }
    if (is_costly) element = std::max<std::int64_t>(element, 4);
    defines.emplace_back("SIMD_ELEMENT", spec.is_vectorizable ? element : 0);
    defines.emplace_back("GATHERS", is_costly && spec.is_vectorizable && !traits.uses_gpu_kernels);
    // Two vectors at a time hide the latency of a long chain of operations.
    defines.emplace_back("INTERLEAVE", is_costly ? 2 : 1);
    // Chunks start at a cache line, unless single elements are worth sharing out.
    defines.emplace_back("GRANULE", spec.cost > cost_of_loop && !spec.is_vectorizable ? 1 : 64);
}

struct ElementwisePlan {
    /// Without tiles, a GPU's work-item takes this many elements.
    std::int64_t items = 1;
    std::optional<Tiling> tiling;
};

/// Gives the indexer its axes and its vector width, and chooses the kernel.
ElementwisePlan plan_elementwise(StridedIndexer& indexer, const Shape& shape,
                                 const KernelSpec& spec, const DeviceTraits& traits) {
    const bool is_costly = element_cost(spec) >= cost_of_function;
    const bool is_large =
        indexer.count() >= traits.compute_units * traits.tuning.saturating_elements;
    // Where elements are few and costly, each gets a work-item of its own, so that they fill a GPU.
    const bool is_underfilled = traits.uses_gpu_kernels && is_costly && !is_large;
    indexer.classify(indexer.add_axes(shape) - 1, traits.uses_gpu_kernels && !is_underfilled);
    if (is_underfilled) return {};
    if (!traits.uses_gpu_kernels && spec.is_vectorizable && is_large) indexer.find_channels();
    // A body with loops gains nothing from tiles, and a whole tile of it could exceed a device's
    // limit of loop iterations.
    if (spec.is_expression && spec.cost < cost_of_loop && indexer.vector_width() == 1) {
        if (auto tiling = plan_tiles(indexer, traits, is_costly)) return {.tiling = tiling};
        // Each set of aligned arrays needs its own program, which only a large launch repays.
        if (traits.uses_gpu_kernels && is_large) indexer.vectorize_stores();
    }
    if (indexer.vector_width() > 1) return {.items = indexer.vector_width()};
    return {.items = traits.uses_gpu_kernels && indexer.has_elements() ? traits.tuning.items : 1};
}

}  // namespace

std::shared_ptr<const Command> launch_elementwise(const KernelSpec& spec,
                                                  const Placement& placement, const Shape& shape,
                                                  std::span<const KernelArg> args,
                                                  std::span<const Event> after,
                                                  std::int64_t fallback_work) {
    const Stream& stream = stream_of(placement);
    const DeviceTraits& traits = stream.traits();
    const std::int64_t count = shape.product();
    if (count == 0) return nullptr;

    StridedIndexer indexer(spec, args, count);
    const ElementwisePlan plan = plan_elementwise(indexer, shape, spec, traits);
    const std::optional<Tiling>& tiling = plan.tiling;
    CacheKey key("elementwise", spec.id, indexer.layout_key(), plan.items);
    if (tiling) key.append(tiling->key());
    const auto make_source = [&] {
        Defines defines = indexer.defines();
        add_loop_hints(defines, spec, traits);
        if (!tiling) {
            defines.emplace_back("ITEMS", plan.items);
            return source_of(spec, traits, defines, text::concat(body_source, plain_kernel_source));
        }
        tiling->add_defines(defines);
        defines.emplace_back("GROUP", traits.tuning.group);
        return source_of(spec, traits, defines, text::concat(body_source, tiled_kernel_source));
    };
    DeviceState& device_state = stream.device_state();
    const auto compiled = fallback_work > 0
                              ? device_state.program_if_ready(key, fallback_work, make_source)
                              : device_state.program(key, make_source);
    if (!compiled) return nullptr;

    std::int64_t group = 1;
    std::int64_t groups = 0;
    if (traits.uses_gpu_kernels) {
        group = std::min(traits.tuning.group, compiled->max_group_size);
        groups = tiling ? tiling->grid.count : divide_up(count, group * plan.items);
    } else {
        groups = chunk_count(traits, count * std::max(element_cost(spec), traits.tuning.min_cost));
    }
    const Kernel& kernel = compiled->kernels[0];
    return tiling ? indexer.launch(stream, kernel, groups, group, {tiling->grid}, after)
                  : indexer.launch(stream, kernel, groups, group, {}, after);
}

const Placement& placement_of(std::span<const Operand> operands) {
    const Array* first = nullptr;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (array && array->placement().state().has_stream()) return array->placement();
        if (!first) first = array;
    }
    if (!first) refuse(ErrorKind::type, "at least one operand must be an array");
    return first->placement();
}

Shape shape_of(std::span<const Operand> operands) {
    Shape shape;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (!array || array->shape() == shape) continue;
        shape = shape.empty() ? array->shape() : broadcast_shapes(shape, array->shape());
    }
    return shape;
}

Strides result_strides(std::span<const Operand> operands, const Shape& shape, DType dtype) {
    checked_size(shape, dtype);
    const Array* model = nullptr;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (shape.size() < 2 || !array || array->shape() != shape) continue;
        // As in NumPy, C order wins if the operands' layouts differ.
        if (!model || array->is_contiguous()) model = array;
    }
    if (!model || model->is_contiguous()) return contiguous_strides(shape, dtype.size());
    return strides_like(shape, dtype.size(), model->strides());
}

Array allocate_result(std::span<const Operand> operands, DType dtype) {
    const Shape shape = shape_of(operands);
    return Array(placement_of(operands), shape, dtype)
        .as_strided(shape, result_strides(operands, shape, dtype));
}

void require_broadcast(const Shape& value, const Shape& target) {
    bool fits = value.size() <= target.size();
    for (std::size_t i = 0; fits && i < value.size(); ++i)
        fits = value[i] == 1 || value[i] == target[target.size() - value.size() + i];
    if (fits) return;
    refuse(ErrorKind::value, "cannot broadcast the shape ", value.to_string(), " into the shape ",
           target.to_string());
}

Array broadcastable_to(Array value, const Shape& target) {
    while (value.ndim() > target.size() && value.shape()[0] == 1) value = value.slice(0);
    require_broadcast(value.shape(), target);
    return value;
}

}  // namespace anycl::engine
