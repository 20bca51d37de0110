#include "algorithms/reduce/reduction_spec.hpp"

#include "array/codegen/expr_emitter.hpp"
#include "array/expression/kernel_name.hpp"

namespace anycl::engine {
namespace {

using text::concat;

/// A sum of real or complex numbers is a mean with the divisor 1, so that both share a program.
ReduceOp kernel_op_of(const TypedReduction& reduction) {
    const bool is_inexact_mean =
        reduction.op() == ReduceOp::mean && reduction.total_type().is_inexact();
    return is_inexact_mean ? ReduceOp::sum : reduction.op();
}

/// Declares the function that combines two totals, and returns its name.
std::string declare_combiner(KernelSpec& spec, ExprEmitter& emitter, Operation combiner,
                             DType total) {
    std::string function = emitter.function(combiner, total);
    const bool is_minimum = combiner == Operation::minimum;
    if (total.kind() != Kind::real || (!is_minimum && combiner != Operation::maximum))
        return function;
    // A CPU has an instruction for the inner choice, and the test for NaN need not wait for the
    // total `a`. Adding the NaN to itself keeps the compiler from merging the two choices.
    const std::string type = device_type(total);
    spec.declare(concat("\nANYCL_FUNCTION ", type, ' ', function, "_of_totals(", type, " a, ", type,
                        " b) { const ", type, " best = b ", is_minimum ? '<' : '>',
                        " a ? b : a, twice = b + b; return ANYCL_GPU ? ", function,
                        "(a, b) : b != b ? twice : best; }\n"));
    return function + "_of_totals";
}

/// The OpenCL C of one of a kernel's reductions. Each member but the last is an expression.
struct PartCode {
    std::string type;
    std::string neutral;
    std::string combine;
    std::string term;
    /// This is the part's entry in the list ANYCL_PARTS of reduce.cl.
    std::string entry;
    std::string finish;
};

PartCode describe_part(KernelSpec& spec, ExprEmitter& emitter, const TypedReduction& reduction,
                       const ExprEmitter::Variable& value, std::size_t part) {
    const DType total = reduction.total_type();
    const DType result = reduction.result_type();
    const Operation combiner = combiner_of(reduction.op());
    const auto part_of = [&](const char* term) {
        return concat("ANYCL_PART(", term, ", ", part, ')');
    };
    const std::string combine = declare_combiner(spec, emitter, combiner, total);
    // A float16 is rounded once on the way in, and once on the way out.
    const DType rounded = reduction.finds_position() ? total : result;
    PartCode code{.type = device_type(total),
                  .neutral = neutral_of(combiner, total),
                  .combine = concat(combine, '(', part_of("a"), ", ", part_of("b"), ')'),
                  .term = emitter.convert(emitter.convert(value, rounded), total).name,
                  .entry = {},
                  .finish = {}};

    std::string comparisons = ", ";
    std::string whole = part_of("a");
    if (reduction.finds_position()) {
        const Operation beats =
            combiner == Operation::minimum ? Operation::less : Operation::greater;
        comparisons = emitter.function(beats, total);
        comparisons += ", " + emitter.function(Operation::isnan, total);
    } else if (const auto divisor_type = divisor_type_of(reduction)) {
        const std::string divisor = concat("divisor", part);
        const std::string quotient = concat(whole, " / ", divisor);
        spec.value(divisor, *divisor_type);
        // A device's division need not be exact, even by 1.
        if (total.is_inexact())
            whole = concat('(', divisor, " == 1 ? ", whole, " : ", quotient, ')');
        if (total.is_integer()) whole = concat('(', divisor, " ? ", quotient, " : 0)");
    }
    code.entry =
        concat(" ANYCL_EACH(", part, ", ", code.type, ", ", combine, ", ", comparisons, ')');
    const std::string name = concat("result", part);
    spec.write(name, result);
    code.finish = concat(name, " = ",
                         reduction.finds_position() ? concat("a.position[", part, ']')
                                                    : converted(whole, total, result),
                         ";\n");
    return code;
}

/// Declares the struct that holds several parts, and returns a reduction of such structs.
Reduction reduction_of_structs(KernelSpec& spec, std::span<const PartCode> parts) {
    std::string members;
    std::string assignments;
    std::vector<std::string> parameters;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        parameters.push_back(concat(parts[part].type, " anycl_part", part));
        members += parameters.back() + "; ";
        assignments += concat("all.anycl_part", part, " = anycl_part", part, "; ");
    }
    spec.declare(concat("typedef struct { ", members, "} anycl_parts;\n",
                        "ANYCL_FUNCTION anycl_parts anycl_parts_of(", text::join(parameters, ", "),
                        ") { anycl_parts all; ", assignments, "return all; }\n"));
    const auto struct_of = [&](std::string PartCode::* member) {
        std::vector<std::string> arguments;
        for (const PartCode& part : parts) arguments.push_back(part.*member);
        return concat("anycl_parts_of(", text::join(arguments, ", "), ')');
    };
    return {"anycl_parts", struct_of(&PartCode::neutral), struct_of(&PartCode::combine),
            struct_of(&PartCode::term), ""};
}

void describe_reductions(KernelSpec& spec, std::span<const Node> nodes,
                         std::span<const ReduceOutput> outputs) {
    ExprEmitter emitter(spec);
    const std::vector<ExprEmitter::Variable> variables = emitter.emit(nodes);
    std::vector<PartCode> parts;
    std::vector<std::string_view> names;
    for (const ReduceOutput& output : outputs) {
        parts.push_back(
            describe_part(spec, emitter, output.reduction, variables[output.node], parts.size()));
        names.push_back(name_of(kernel_op_of(output.reduction)));
    }
    spec.name = kernel_name_of(nodes, names);
    const PartCode& first = parts[0];
    Reduction reduction = parts.size() == 1
                              ? Reduction{first.type, first.neutral, first.combine, first.term, ""}
                              : reduction_of_structs(spec, parts);
    reduction.map = concat(emitter.statements(), "anycl_result = ", reduction.map);
    std::string list = "\n#define ANYCL_PARTS(ANYCL_EACH)";
    for (const PartCode& part : parts) {
        list += part.entry;
        reduction.finish += part.finish;
    }
    spec.declare(
        concat(list, "\n#define ANYCL_TERM_SIZE ", outputs[0].reduction.total_type().size(), '\n'));
    spec.is_vectorizable = emitter.is_vectorizable();
    reduction.add_to(spec);
}

}  // namespace

std::optional<DType> divisor_type_of(const TypedReduction& reduction) {
    const DType total = reduction.total_type();
    if (total.is_inexact() && kernel_op_of(reduction) == ReduceOp::sum) return total.part();
    // A count need not fit the integers whose mean is taken.
    if (reduction.op() == ReduceOp::mean) return DType::int64;
    return std::nullopt;
}

std::shared_ptr<const KernelSpec> reduction_spec(std::span<const Node> nodes,
                                                 std::span<const ReduceOutput> outputs) {
    CacheKey key("reduce");
    append_to(key, nodes);
    for (const auto& [reduction, node, result, ddof] : outputs)
        key.append(kernel_op_of(reduction), reduction.total_type(), reduction.result_type(), node);
    return expression_spec(key,
                           [&](KernelSpec& spec) { describe_reductions(spec, nodes, outputs); });
}

}  // namespace anycl::engine
