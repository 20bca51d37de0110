#include "algorithms/reduce/reductions.hpp"

#include "array/layout.hpp"

namespace anycl {
namespace engine {
namespace {

using text::concat;

constexpr std::string_view pick_source =
#include "reduce_pick.cl.inc"
    ;

constexpr const char* reduce_op_names[] = {"sum",    "prod", "min", "max", "argmin",
                                           "argmax", "any",  "all", "mean"};

AxisSet axes_of(const ReduceOptions& options, std::size_t ndim) {
    if (!options.axes) return all_axes;
    AxisSet set = 0;
    for (const std::int64_t axis : *options.axes) {
        // NumPy lets an array without dimensions be reduced along its first or last.
        if (ndim == 0 && (axis == 0 || axis == -1)) continue;
        const AxisSet bit = 1U << checked_axis(axis, ndim);
        if ((set & bit) != 0) refuse(ErrorKind::value, "axis ", axis, " is named twice");
        set |= bit;
    }
    return set;
}

Operation combiner_of(ReduceOp fold) {
    switch (fold) {
        case ReduceOp::prod: return Operation::multiply;
        case ReduceOp::min:
        case ReduceOp::all: return Operation::minimum;
        case ReduceOp::max:
        case ReduceOp::any: return Operation::maximum;
        default: return Operation::add;
    }
}

std::string extreme_of(DType dtype, bool highest) {
    if (dtype.is_inexact()) return highest ? "INFINITY" : "-INFINITY";
    if (dtype == DType::boolean) return highest ? "1" : "0";
    if (dtype.kind() == Kind::natural) return highest ? "~0UL" : "0";
    return concat(highest ? "~" : "", "(1UL << ", 8 * dtype.size() - 1, ')');
}

/// A count need not fit the integers whose mean is taken.
DType divisor_type(DType total) { return total.is_inexact() ? total.part() : DType::int64; }

/// Reduces what `compute(ExprEmitter&, inputs)` gives, which `family` names.
template <typename Compute>
Array fold_formula(CacheKey key, const TypedReduction& folding, std::span<const Operand> inputs,
                   const ReduceOptions& options, double ddof, const Compute& compute) {
    folding.append_to(key);
    for (const Operand& input : inputs) key.append(input.dtype());
    const KernelSpec& spec = built_in_spec(key, [&](KernelSpec& made) {
        ExprEmitter emitter(made);
        std::vector<ExprEmitter::Value> values;
        for (const Operand& input : inputs) values.push_back(emitter.input(input.dtype(), true));
        folding.describe(made, emitter, compute(emitter, values));
    });
    return folding.run(spec, inputs, options, ddof);
}

Array fold_array(ReduceOp fold, const Array& array, const ReduceOptions& options) {
    const TypedReduction folding(fold, array.dtype(), options.dtype,
                                 stream_of(array.placement()).device_state());
    return fold_formula(CacheKey("fold"), folding, std::array{Operand(array)}, options, 0,
                        [](ExprEmitter&, const auto& values) { return values[0]; });
}

}  // namespace

ReduceOp reduce_op_named(std::string_view name) {
    const auto* found = std::ranges::find(reduce_op_names, name);
    if (found == std::end(reduce_op_names))
        refuse(ErrorKind::value, "there is no reduction '", name, '\'');
    return static_cast<ReduceOp>(found - reduce_op_names);
}

TypedReduction::TypedReduction(ReduceOp fold, DType input, std::optional<DType> wanted,
                               const DeviceState& device_state)
    : fold_(fold), result_(wanted.value_or(input)) {
    if (input.kind() == Kind::record || result_.kind() == Kind::record)
        refuse(ErrorKind::type, reduce_op_names[static_cast<int>(fold)],
               " takes numbers, and no records");
    if (fold == ReduceOp::any || fold == ReduceOp::all) result_ = DType::boolean;
    if (!wanted && (fold == ReduceOp::sum || fold == ReduceOp::prod))
        result_ = accumulator_type(input);
    if (!wanted && fold == ReduceOp::mean && !input.is_inexact())
        result_ = device_state.demote_if_unsupported(DType::float64);
    device_state.require(result_);
    total_ = compute_type(finds_position() ? input : result_);
    if (finds_position()) result_ = DType::int64;
}

std::string TypedReduction::neutral() const {
    const std::string cast = concat('(', device_type(total_), ')');
    if (fold_ == ReduceOp::prod) return converted("1", DType::int32, total_);
    if (fold_ == ReduceOp::sum || fold_ == ReduceOp::mean) return cast + "(0)";
    const bool highest =
        fold_ == ReduceOp::min || fold_ == ReduceOp::argmin || fold_ == ReduceOp::all;
    return concat(cast, '(', extreme_of(total_, highest), ')');
}

Reduction TypedReduction::choice_of_position(KernelSpec& spec, ExprEmitter& emitter,
                                             const std::string& value) const {
    const std::string beats =
        emitter.function(fold_ == ReduceOp::argmin ? Operation::less : Operation::greater, total_);
    const std::string is_nan = emitter.function(Operation::isnan, total_);
    spec.declare(concat("#define ANYCL_VALUE ", device_type(total_), "\n#define ANYCL_VALUE_SIZE ",
                        total_.size(), "\n#define ANYCL_BEATS ", beats, "\n#define ANYCL_IS_NAN ",
                        is_nan, '\n', pick_source));
    return {"anycl_pick", concat("anycl_pick_of(", neutral(), ", LONG_MAX)"), "anycl_better(a, b)",
            concat("anycl_result = anycl_pick_of(", value, ", i)"), "result = a.at"};
}

void TypedReduction::describe(KernelSpec& spec, ExprEmitter& emitter,
                              const ExprEmitter::Value& value) const {
    // A float16 is rounded once on the way in, and once on the way out.
    const DType rounded = finds_position() ? total_ : result_;
    const std::string expr = emitter.convert(emitter.convert(value, rounded), total_).name;
    Reduction reduction;
    if (finds_position()) {
        reduction = choice_of_position(spec, emitter, expr);
    } else {
        std::string whole = "a";
        if (fold_ == ReduceOp::mean) {
            spec.value("divisor", divisor_type(total_));
            if (total_.is_inexact()) whole = "(a / divisor)";
            if (total_.is_integer()) whole = "(divisor ? a / divisor : 0)";
        }
        reduction = {device_type(total_), neutral(),
                     emitter.function(combiner_of(fold_), total_) + "(a, b)",
                     "anycl_result = " + expr, "result = " + converted(whole, total_, result_)};
    }
    reduction.map.insert(0, emitter.statements());
    reduction.add_to(spec.write("result", result_));
    spec.name = concat("anycl_fold_", reduce_op_names[static_cast<int>(fold_)]);
}

Array TypedReduction::run(const KernelSpec& spec, std::span<const Operand> inputs,
                          const ReduceOptions& options, double ddof) const {
    const Shape shape = shape_of(inputs);
    const AxisSet axes = axes_of(options, shape.size());
    Shape kept;
    Shape dropped;
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const bool is_reduced = (axes >> axis & 1) != 0;
        kept.push_back(is_reduced ? 1 : shape[axis]);
        if (!is_reduced) dropped.push_back(shape[axis]);
        if (is_reduced) count *= shape[axis];
    }
    if (count == 0 && chooses())
        refuse(ErrorKind::value, "there is no ", reduce_op_names[static_cast<int>(fold_)],
               " of no elements");

    const Placement& placement = placement_of(inputs);
    // Without dimensions, the result broadcasts as it is.
    Array result(placement, dropped.empty() && !options.keep_dims ? dropped : kept, result_);
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : inputs) args.push_back(input);
    Scalar divisor;
    if (fold_ == ReduceOp::mean) {
        divisor = Scalar(std::max(static_cast<double>(count) - ddof, 0.0)).to(divisor_type(total_));
        args.push_back(divisor);
    }
    args.push_back(result);
    const std::int64_t total_size =
        finds_position() ? 2 * std::max<std::int64_t>(total_.size(), 8) : total_.size();
    reduce(spec, placement, args, {shape, axes, total_size, finds_position()});
    if (options.keep_dims || dropped.empty()) return result;
    return result.reshape(dropped);
}

}  // namespace engine

using engine::fold_array;
using engine::ReduceOp;

Array sum(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::sum, array, options);
}
Array prod(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::prod, array, options);
}
Array min(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::min, array, options);
}
Array max(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::max, array, options);
}
Array argmin(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::argmin, array, options);
}
Array argmax(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::argmax, array, options);
}
Array any(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::any, array, options);
}
Array all(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::all, array, options);
}
Array mean(const Array& array, const ReduceOptions& options) {
    return fold_array(ReduceOp::mean, array, options);
}

Array var(const Array& array, const ReduceOptions& options, double ddof) {
    using namespace engine;
    // Two passes, as the difference of two large sums would cancel.
    const bool keeps_type = array.dtype().kind() == Kind::complex || !options.dtype;
    std::optional<DType> working = keeps_type ? std::nullopt : options.dtype;
    if (array.dtype() == DType::float16 && !working) working = DType::float32;
    const Array centre = mean(array, {options.axes, true, working});
    const DType dtype = centre.dtype();
    const DeviceState& device_state = stream_of(array.placement()).device_state();
    const TypedReduction folding(ReduceOp::mean, dtype.part(), dtype.part(), device_state);
    const auto squared_distance = [&](ExprEmitter& emitter,
                                      const std::vector<ExprEmitter::Value>& values) {
        const auto apart = emitter.apply(Operation::subtract, {dtype, dtype}, values);
        const auto mirrored = emitter.apply(Operation::conjugate, {dtype, dtype}, {&apart, 1});
        return emitter.apply(Operation::multiply, {dtype, dtype}, std::array{apart, mirrored});
    };
    Array result = fold_formula(CacheKey("var"), folding, std::array<Operand, 2>{array, centre},
                                options, ddof, squared_distance);
    const DType wanted =
        options.dtype.value_or(array.dtype() == DType::float16 ? array.dtype() : result.dtype());
    return wanted == result.dtype() ? result : result.astype(wanted);
}

Array stddev(const Array& array, const ReduceOptions& options, double ddof) {
    if (array.dtype() != DType::float16 || options.dtype) return sqrt(var(array, options, ddof));
    return stddev(array, {options.axes, options.keep_dims, DType::float32}, ddof)
        .astype(array.dtype());
}

Array sum_of_products(const Array& left, const Array& right, const ReduceOptions& options,
                      bool conjugate_left) {
    using namespace engine;
    const std::array<Operand, 2> inputs{left, right};
    const DeviceState& device_state = stream_of(placement_of(inputs)).device_state();
    const DType dtype =
        options.dtype ? *options.dtype
                      : device_state.demote_if_unsupported(promote(left.dtype(), right.dtype()));
    const Loop loop{compute_type(dtype), compute_type(dtype)};
    const bool conjugates = conjugate_left && dtype.kind() == Kind::complex;
    const auto product = [&](ExprEmitter& emitter, std::vector<ExprEmitter::Value> values) {
        if (conjugates) values[0] = emitter.apply(Operation::conjugate, loop, {values.data(), 1});
        return emitter.apply(Operation::multiply, loop, values);
    };
    Array result =
        fold_formula(CacheKey("product", conjugates),
                     TypedReduction(ReduceOp::sum, loop.result, loop.result, device_state), inputs,
                     options, 0, product);
    return dtype == result.dtype() ? result : result.astype(dtype);
}

}  // namespace anycl
