#include "array/codegen/elementwise.hpp"

#include <algorithm>

#include "array/layout.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view elementwise_source =
#include "elementwise.cl.inc"
    ;

/// Operations on registers count for a quarter, as the cost of one includes an element's loads and
/// stores.
std::int64_t element_cost(const KernelSpec& spec) {
    return std::max(spec.cost, spec.total_cost / 4);
}

/// Adds the definitions that shape the CPU variant's loop.
void add_loop_hints(Defines& defines, const KernelSpec& spec) {
    const bool is_costly = element_cost(spec) >= cost_of_function;
    // A vector register is filled with the narrowest array's elements, but a costly body is not
    // repeated for more lanes than floats would fill.
    std::int64_t element = 8;
    for (const Parameter& parameter : spec.parameters) {
        if (parameter.kind == ParameterKind::element) element = std::min(element, parameter.size);
    }
    if (is_costly) element = std::max<std::int64_t>(element, 4);
    defines.emplace_back("SIMD_ELEMENT", spec.is_vectorizable ? element : 0);
    // Two vectors at a time hide the latency of a long chain of operations.
    defines.emplace_back("INTERLEAVE", is_costly ? 2 : 1);
    // Chunks start at a cache line, unless single elements are worth sharing out.
    defines.emplace_back("GRANULE", spec.cost > cost_of_loop && !spec.is_vectorizable ? 1 : 64);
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

    // Where elements are few and costly, each gets a work-item of its own, so that they fill a GPU.
    const bool is_underfilled = element_cost(spec) >= cost_of_function &&
                                count < traits.compute_units * traits.tuning.saturating_elements;
    StridedIndexer indexer(spec, args, count);
    indexer.classify(indexer.add_axes(shape) - 1, traits.uses_gpu_kernels && !is_underfilled);
    std::int64_t items = indexer.vector_width();
    if (items == 1 && traits.uses_gpu_kernels && !is_underfilled && indexer.has_elements())
        items = traits.tuning.items;
    const CacheKey key("elementwise", spec.id, indexer.layout_key(), items);
    const auto make_source = [&] {
        Defines defines = indexer.defines();
        defines.emplace_back("ITEMS", items);
        add_loop_hints(defines, spec);
        return source_of(spec, traits, defines, elementwise_source);
    };
    DeviceState& device_state = stream.device_state();
    const auto compiled = fallback_work > 0
                              ? device_state.program_if_ready(key, fallback_work, make_source)
                              : device_state.program(key, make_source);
    if (!compiled) return nullptr;

    const Kernel& kernel = compiled->kernels[0];
    if (!traits.uses_gpu_kernels) {
        const std::int64_t cost = std::max(element_cost(spec), traits.tuning.min_cost);
        return indexer.launch(stream, kernel, chunk_count(traits, count * cost), 1, {}, after);
    }
    const std::int64_t group = std::min(traits.tuning.group, compiled->max_group_size);
    return indexer.launch(stream, kernel, divide_up(count, group * items), group, {}, after);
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

Array allocate_result(std::span<const Operand> operands, DType dtype) {
    const Placement& placement = placement_of(operands);
    const Shape shape = shape_of(operands);
    if (shape.size() < 2) return {placement, shape, dtype};
    const Array* model = nullptr;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (!array || array->shape() != shape) continue;
        // As in NumPy, C order wins if the operands' layouts differ.
        if (!model || array->is_contiguous()) model = array;
    }
    if (!model || model->is_contiguous()) return {placement, shape, dtype};
    return Array(placement, shape, dtype)
        .as_strided(shape, strides_like(shape, dtype.size(), model->strides()));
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

Array copy_if_overlapping(const Array& out, const Array& input) {
    if (!may_overlap(out, input) || is_same_view(out, input)) return input;
    return (out.placement().state().has_stream() ? input.with_placement(out.placement()) : input)
        .copy();
}

}  // namespace anycl::engine
