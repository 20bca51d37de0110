#include "array/codegen/elementwise.hpp"

#include <algorithm>

#include "array/layout.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view elementwise_source =
#include "elementwise.cl.inc"
    ;

}  // namespace

std::shared_ptr<const Command> for_each(const Recipe& recipe, const Home& home, const Shape& shape,
                                        std::span<const Binding> bindings,
                                        std::span<const Event> after) {
    const Stream& stream = stream_of(home);
    const Traits& traits = stream.traits();
    const std::int64_t count = shape.product();
    if (count == 0) return nullptr;

    // Few costly elements must still fill a GPU.
    const bool is_sparse = recipe.cost > 1 && count < traits.compute_units * traits.tuning.crowd;
    Walk walk(recipe, bindings, count);
    walk.classify(walk.add_axes(shape) - 1, traits.is_gpu_shaped && !is_sparse);
    std::int64_t items = walk.pack();
    if (items == 1 && traits.is_gpu_shaped && !is_sparse && walk.has_elements())
        items = traits.tuning.items;
    const auto variant = walk.variant() | static_cast<std::uint64_t>(items);
    const auto built = stream.site().program({recipe.id, variant}, [&] {
        Defines defines = walk.defines();
        // Runs of cheap elements start at a cache line.
        defines.insert(defines.end(), {{"ITEMS", items}, {"GRANULE", recipe.cost > 64 ? 1 : 64}});
        return source_of(recipe, traits, defines, elementwise_source);
    });

    const Kernel& kernel = built->kernels[0];
    if (!traits.is_gpu_shaped) {
        const std::int64_t cost = std::max(recipe.cost, traits.tuning.least_cost);
        return walk.launch(stream, kernel, runs_for(traits, count * cost), 1, {}, after);
    }
    const std::int64_t group = std::min(traits.tuning.group, built->largest_group);
    return walk.launch(stream, kernel, divide_up(count, group * items), group, {}, after);
}

const Home& home_of(std::span<const Operand> operands) {
    const Array* first = nullptr;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (array && array->home().place().has_stream()) return array->home();
        if (!first) first = array;
    }
    if (!first) refuse(Fault::type, "at least one operand must be an array");
    return first->home();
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

Array result_for(std::span<const Operand> operands, DType dtype) {
    const Home& home = home_of(operands);
    const Shape shape = shape_of(operands);
    if (shape.size() < 2) return {home, shape, dtype};
    const Array* model = nullptr;
    for (const Operand& operand : operands) {
        const Array* array = operand.array();
        if (!array || array->shape() != shape) continue;
        // As in NumPy, C's order wins a disagreement.
        if (!model || array->is_contiguous()) model = array;
    }
    if (!model || model->is_contiguous()) return {home, shape, dtype};
    return Array(home, shape, dtype)
        .as_strided(shape, strides_like(shape, dtype.size(), model->strides()));
}

void require_broadcast(const Shape& value, const Shape& target) {
    bool fits = value.size() <= target.size();
    for (std::size_t i = 0; fits && i < value.size(); ++i)
        fits = value[i] == 1 || value[i] == target[target.size() - value.size() + i];
    if (fits) return;
    refuse(Fault::value, "cannot broadcast the shape ", value.to_string(), " into the shape ",
           target.to_string());
}

Array fitted_to(Array value, const Shape& target) {
    while (value.ndim() > target.size() && value.shape()[0] == 1) value = value.slice(0);
    require_broadcast(value.shape(), target);
    return value;
}

Array apart_from(const Array& out, const Array& input) {
    if (!may_overlap(out, input) || coincide(out, input)) return input;
    return (out.home().place().has_stream() ? input.with_home(out.home()) : input).copy();
}

}  // namespace anycl::engine
