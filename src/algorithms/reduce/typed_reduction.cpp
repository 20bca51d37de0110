#include "algorithms/reduce/typed_reduction.hpp"

#include "array/expression/lowering.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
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
        // NumPy lets a 0-d array be reduced along axis 0 or -1.
        if (ndim == 0 && (axis == 0 || axis == -1)) continue;
        const AxisSet bit = 1U << checked_axis(axis, ndim);
        if ((set & bit) != 0) refuse(ErrorKind::value, "axis ", axis, " is named twice");
        set |= bit;
    }
    return set;
}

Operation combiner_of(ReduceOp op) {
    switch (op) {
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
    if (dtype.kind() == Kind::unsigned_integer) return highest ? "~0UL" : "0";
    return concat(highest ? "~" : "", "(1UL << ", 8 * dtype.size() - 1, ')');
}

/// A count need not fit the integers whose mean is taken.
DType divisor_type(DType total) { return total.is_inexact() ? total.part() : DType::int64; }

}  // namespace

ReduceOp reduce_op_named(std::string_view name) {
    const auto* found = std::ranges::find(reduce_op_names, name);
    if (found == std::end(reduce_op_names))
        refuse(ErrorKind::value, "there is no reduction '", name, '\'');
    return static_cast<ReduceOp>(found - reduce_op_names);
}

TypedReduction::TypedReduction(ReduceOp op, DType input, std::optional<DType> wanted,
                               const DeviceState& device_state)
    : op_(op), result_(wanted.value_or(input)) {
    if (input.kind() == Kind::record || result_.kind() == Kind::record)
        refuse(ErrorKind::type, reduce_op_names[static_cast<int>(op)],
               " takes numbers, and no records");
    if (op == ReduceOp::any || op == ReduceOp::all) result_ = DType::boolean;
    if (!wanted && (op == ReduceOp::sum || op == ReduceOp::prod)) result_ = accumulator_type(input);
    if (!wanted && op == ReduceOp::mean && !input.is_inexact())
        result_ = device_state.demote_if_unsupported(mean_type(input));
    device_state.require(result_);
    total_ = compute_type(finds_position() ? input : result_);
    if (finds_position()) result_ = DType::int64;
}

std::string TypedReduction::neutral() const {
    const std::string cast = concat('(', device_type(total_), ')');
    if (op_ == ReduceOp::prod) return converted("1", DType::int32, total_);
    if (op_ == ReduceOp::sum || op_ == ReduceOp::mean) return cast + "(0)";
    const bool highest = op_ == ReduceOp::min || op_ == ReduceOp::argmin || op_ == ReduceOp::all;
    return concat(cast, '(', extreme_of(total_, highest), ')');
}

Reduction TypedReduction::position_reduction(KernelSpec& spec, ExprEmitter& emitter,
                                             const std::string& value) const {
    const std::string beats =
        emitter.function(op_ == ReduceOp::argmin ? Operation::less : Operation::greater, total_);
    const std::string is_nan = emitter.function(Operation::isnan, total_);
    spec.declare(concat("#define ANYCL_VALUE ", device_type(total_), "\n#define ANYCL_VALUE_SIZE ",
                        total_.size(), "\n#define ANYCL_BEATS ", beats, "\n#define ANYCL_IS_NAN ",
                        is_nan, '\n', pick_source));
    return {"anycl_pick", concat("anycl_pick_of(", neutral(), ", LONG_MAX)"), "anycl_better(a, b)",
            concat("anycl_result = anycl_pick_of(", value, ", i)"), "result = a.at"};
}

std::shared_ptr<const KernelSpec> TypedReduction::spec_for(const ExprGraph& graph,
                                                           NodeId node) const {
    CacheKey key("reduce", op_, total_, result_, node);
    graph.append_to(key);
    return expression_spec(key, [&](KernelSpec& spec) {
        ExprEmitter emitter(spec);
        describe(spec, emitter, emitter.emit(graph)[node]);
    });
}

void TypedReduction::describe(KernelSpec& spec, ExprEmitter& emitter,
                              const ExprEmitter::Variable& value) const {
    // A float16 is rounded once on the way in, and once on the way out.
    const DType rounded = finds_position() ? total_ : result_;
    const std::string term = emitter.convert(emitter.convert(value, rounded), total_).name;
    Reduction reduction;
    if (finds_position()) {
        reduction = position_reduction(spec, emitter, term);
    } else {
        std::string whole = "a";
        if (op_ == ReduceOp::mean) {
            spec.value("divisor", divisor_type(total_));
            if (total_.is_inexact()) whole = "(a / divisor)";
            if (total_.is_integer()) whole = "(divisor ? a / divisor : 0)";
        }
        reduction = {device_type(total_), neutral(),
                     emitter.function(combiner_of(op_), total_) + "(a, b)",
                     "anycl_result = " + term, "result = " + converted(whole, total_, result_)};
    }
    reduction.map.insert(0, emitter.statements());
    reduction.add_to(spec.write("result", result_));
    spec.name = concat("anycl_reduce_", reduce_op_names[static_cast<int>(op_)]);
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
    if (count == 0 && picks_an_element())
        refuse(ErrorKind::value, "there is no ", reduce_op_names[static_cast<int>(op_)],
               " of no elements");

    const Placement& placement = placement_of(inputs);
    // A 0-d result broadcasts to any shape, so it needs no kept axes.
    Array result(placement, dropped.empty() && !options.keep_dims ? dropped : kept, result_);
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : inputs) args.push_back(input);
    Scalar divisor;
    if (op_ == ReduceOp::mean) {
        divisor = Scalar(std::max(static_cast<double>(count) - ddof, 0.0)).to(divisor_type(total_));
        args.push_back(divisor);
    }
    args.push_back(result);
    const std::int64_t accumulator_size =
        finds_position() ? 2 * std::max<std::int64_t>(total_.size(), 8) : total_.size();
    reduce(spec, placement, args, {shape, axes, accumulator_size, finds_position()});
    if (options.keep_dims || dropped.empty()) return result;
    return result.reshape(dropped);
}

Array reduce_expression(ReduceOp op, ExprGraph& graph, const ExprGraph::Value& value,
                        const ReduceOptions& options, double ddof) {
    const NodeId node = graph.node_of(value);
    const TypedReduction reduction(op, graph.nodes()[node].dtype, options.dtype,
                                   graph.device_state());
    return reduction.run(*reduction.spec_for(graph, node),
                         BoundInputs(graph.inputs(), graph.operands()), options, ddof);
}

Array reduce_array(ReduceOp op, const Array& array, const ReduceOptions& options) {
    const Operand operand = array;
    ExprGraph graph({&operand, 1}, device_state_of(array.placement()));
    return reduce_expression(op, graph, graph.operand(0), options);
}

}  // namespace anycl::engine
