// cumsum(), its kin for other operations, and the selection by a mask, each as a kernel spec for
// scan().
#include "algorithms/scan/accumulate.hpp"

#include <limits>

#include <anycl/array/scans.hpp>

#include "algorithms/scan/scan.hpp"
#include "array/codegen/expr_emitter.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace engine {
namespace {

/// A CPU sums long chunks sequentially, which accumulates rounding errors, but it has double
/// precision for free.
DType scan_accumulator_type(ReduceOp op, DType result, const DeviceTraits& traits) {
    const bool widens = op == ReduceOp::sum && result.is_inexact() && !traits.uses_gpu_kernels &&
                        traits.has_float64;
    return widens ? promote(result, DType::float64) : compute_type(result);
}

const KernelSpec& accumulation(ReduceOp op, DType input, DType total, DType result) {
    return built_in_spec(CacheKey("accumulate", op, input, total, result), [&](KernelSpec& made) {
        const Operation operation = combiner_of(op);
        ExprEmitter emitter(made);
        const auto term =
            emitter.convert(emitter.convert(emitter.input(input, true), result), total);
        // Only negative zero is neutral for both signs of zero.
        const std::string zero =
            text::concat('(', device_type(total), total.is_inexact() ? ")(-0.0f)" : ")(0)");
        Scan{.total = device_type(total),
             .neutral = op == ReduceOp::sum ? zero : neutral_of(operation, total),
             .combine = text::concat(
                 "across_seg_boundary ? b : ", emitter.function(operation, total), "(a, b)"),
             .input = text::concat(emitter.statements(), "anycl_result = ", term.name),
             .output = "result = " + converted("item", total, result)}
            .add_to(made.write("result", result));
        made.name = text::concat("anycl_cum", name_of(op));
    });
}

/// Returns how many elements of `spill` each work-item of a CPU gets, which is enough to avoid
/// false sharing.
std::int64_t spill_for(DType dtype) { return divide_up(128, dtype.size()); }

const KernelSpec& selection(DType mask, std::optional<DType> values, DType counter) {
    const DType dtype = values.value_or(DType::int64);
    return built_in_spec(
        CacheKey("select", mask, values.has_value(), dtype, counter), [&](KernelSpec& made) {
            made.read("mask", mask).add(ParameterKind::pointer, Intent::out, "chosen", dtype);
            made.add(ParameterKind::pointer, Intent::out, "spill", dtype);
            if (values) made.read("value", dtype);
            const char* value = values ? "value" : "i";
            // A CPU would mispredict a branch, so it stores the rejected elements too, into
            // `spill`.
            Scan{.total = device_type(counter),
                 .neutral = "0",
                 .combine = "a + b",
                 .input = "anycl_result = " + converted("mask", mask, DType::boolean) + " != 0",
                 .output = text::concat(
                     "#if ANYCL_GPU\nif (item != prev_item) chosen[prev_item] = ", value,
                     ";\n#else\n*(item != prev_item ? chosen + prev_item : spill + "
                     "get_global_id(0) * ",
                     spill_for(dtype), ") = ", value, ";\n#endif")}
                .add_to(made);
            made.name = values ? "anycl_compress" : "anycl_flatnonzero";
        });
}

/// Compacts the values whose mask is true, or their flat positions if `values` is null.
Array select_by(const Placement& placement, const Array& mask, const Array* values) {
    if (mask.dtype().kind() == Kind::record)
        refuse(ErrorKind::type, "a mask must hold numbers, not records");
    const DeviceTraits& traits = stream_of(placement).traits();
    const DType dtype = values ? values->dtype() : DType::int64;
    const DType counter =
        mask.size() > std::numeric_limits<std::uint32_t>::max() ? DType::uint64 : DType::uint32;
    Array chosen(placement, 0, dtype);
    const Array spill = scratch(
        placement,
        traits.uses_gpu_kernels ? 0 : chunk_count(traits, mask.size()) * spill_for(dtype), dtype);
    SmallList<KernelArg, 4> args;
    for (const Array* array : {&mask, &std::as_const(chosen), &spill, values}) {
        if (array) args.push_back(*array);
    }
    const auto allocate_result = [&](const Array& count) {
        chosen = Array(placement, count.view(counter).item().as<std::int64_t>(), dtype);
    };
    scan(selection(mask.dtype(), values ? std::optional(dtype) : std::nullopt, counter), placement,
         args,
         {.shape = mask.shape(),
          .axes = all_axes,
          .accumulator_size = counter.size(),
          .is_exactly_associative = true,
          .before_output = allocate_result});
    return chosen;
}

}  // namespace

Array running_totals(ReduceOp op, const Array& array, std::optional<std::int64_t> axis,
                     std::optional<DType> wanted) {
    const DeviceState& device_state = stream_of(array.placement()).device_state();
    const DType dtype = wanted.value_or(accumulator_type(array.dtype()));
    if (array.dtype().kind() == Kind::record || dtype.kind() == Kind::record) {
        refuse(ErrorKind::type, "cum", name_of(op), " takes numbers, not records");
    }
    device_state.require(dtype);
    if (array.ndim() == 0) return running_totals(op, array.ravel(), axis, wanted);

    const AxisSet axes = axis ? 1U << checked_axis(*axis, array.ndim()) : all_axes;
    const Array result = axis ? allocate_result(std::array{Operand(array)}, dtype)
                              : Array(array.placement(), array.shape(), dtype);
    const DType total = scan_accumulator_type(op, dtype, device_state.traits);
    scan(accumulation(op, array.dtype(), total, dtype), array.placement(),
         std::array<KernelArg, 2>{array, result},
         {.shape = array.shape(),
          .axes = axes,
          .accumulator_size = total.size(),
          .is_exactly_associative = !total.is_inexact() || is_extreme(op)});
    return axis || array.ndim() == 1 ? result : result.ravel();
}

}  // namespace engine

Array cumsum(const Array& array, std::optional<std::int64_t> axis, std::optional<DType> dtype) {
    return engine::running_totals(engine::ReduceOp::sum, array, axis, dtype);
}

Array cumprod(const Array& array, std::optional<std::int64_t> axis, std::optional<DType> dtype) {
    return engine::running_totals(engine::ReduceOp::prod, array, axis, dtype);
}

Array flatnonzero(const Array& array) {
    return engine::select_by(array.placement(), array, nullptr);
}

std::vector<Array> nonzero(const Array& array) {
    using namespace engine;
    if (array.ndim() == 0)
        refuse(ErrorKind::value, "nonzero does not take a 0-d array; make it 1-d with ravel()");
    const KernelSpec& peel = built_in_spec(CacheKey("peel axis"), [](KernelSpec& made) {
        made.add(ParameterKind::element, Intent::in_out, "rest", DType::int64)
            .value("size", DType::int64);
        made.write("position", DType::int64).body("position = rest % size; rest /= size");
        made.name = "anycl_nonzero_axis";
    });
    std::vector<Array> positions(array.ndim());
    const Array& rest = positions[0] = flatnonzero(array);
    for (std::size_t axis = array.ndim() - 1; axis > 0; --axis) {
        positions[axis] = Array(rest.placement(), rest.shape(), DType::int64);
        launch_elementwise(peel, rest.placement(), rest.shape(),
                           {rest, array.shape()[axis], positions[axis]});
    }
    return positions;
}

Array compress(const Array& values, const Array& mask) {
    using namespace engine;
    if (values.shape() != mask.shape()) {
        refuse(ErrorKind::index, "the mask has the shape ", mask.shape().to_string(),
               ", but the array has the shape ", values.shape().to_string());
    }
    return select_by(placement_of(std::array<Operand, 2>{values, mask}), mask, &values);
}

}  // namespace anycl
