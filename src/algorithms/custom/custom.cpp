#include "algorithms/custom/custom.hpp"

#include <algorithm>

#include "algorithms/custom/grid_kernel.hpp"
#include "algorithms/reduce/reduce.hpp"

namespace anycl {
namespace engine {
namespace {

/// An element whose code has a loop or a call is guessed to cost as much as this many simple ones.
constexpr std::int64_t cost_of_unknown_code = 1024;

/// As in PyOpenCL, the code may assign to `i` and `n`, and a parameter of either name shadows it.
std::string with_index(const Signature& signature, std::string_view index,
                       std::string_view statements) {
    std::string outer;
    std::string inner;
    for (const auto& [name, value] : {std::pair{"i", index}, {"n", "n"}}) {
        if (std::ranges::count(signature.parameters, name, &KernelParameter::name) > 0) continue;
        outer += text::concat("const long anycl_", name, " = ", value, ";\n");
        inner += text::concat("long ", name, " = anycl_", name, ";\n");
    }
    return text::concat(outer, "{\n", inner, statements, "\n;}");
}

/// Turns each pointer parameter that is only used as `x[i]` into an element parameter, and returns
/// their names.
std::set<std::string_view> make_elements(const Signature& signature, bool may_store,
                                         std::vector<Parameter>& parameters) {
    std::set<std::string_view> names;
    if (!signature.accesses.is_proven || (!may_store && signature.accesses.may_write()))
        return names;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const ArrayUse& use = signature.accesses.uses[i];
        Parameter& parameter = parameters[i];
        if (!use.is_used() || use.may_access_others || parameter.size == 0 ||
            !is_movable_type(parameter.type)) {
            continue;
        }
        parameter.kind = ParameterKind::element;
        if (use.is_overwritten && !use.may_read) parameter.intent = Intent::out;
        names.insert(signature.parameters[i].name);
    }
    return names;
}

}  // namespace

CustomKernelSpecs::CustomKernelSpecs(
    const Signature& signature, const BuildEnvironment& environment, const ElementCode& code,
    bool may_store, const std::function<void(KernelSpec&, const std::string&)>& complete)
    : writes_last_(signature.accesses.writes_last), with_pointers_(environment.start_spec()) {
    with_pointers_.parameters = signature.pointer_parameters();
    if (may_be_costly(code.text)) with_pointers_.cost = cost_of_unknown_code;
    const auto finish = [&](KernelSpec& spec, std::string_view index, std::string_view text) {
        const std::string statements =
            text::concat(code.opening, with_line_directive(code.label, text, code.ending));
        complete(spec, with_index(signature, index, statements));
        environment.finalize(spec);
    };

    KernelSpec fast = with_pointers_;
    if (const auto elements = make_elements(signature, may_store, fast.parameters);
        !elements.empty()) {
        finish(fast, "i", without_subscripts(code.text, elements));
        fast_ = std::move(fast);
    }
    strided_ = with_pointers_;
    strided_.value("anycl_start", DType::int64).value("anycl_stride", DType::int64);
    finish(strided_, "anycl_start + i * anycl_stride", code.text);
    finish(with_pointers_, "i", code.text);
}

/// Only the GPU variant has a fast path, because a CPU's compiler does as well with pointers.
bool CustomKernelSpecs::can_use_fast_path(const BoundCall& bound) const {
    if (!fast_ || bound.is_strided() || !stream_of(bound.placement).traits().uses_gpu_kernels)
        return false;
    const std::vector<Parameter>& parameters = fast_->parameters;
    for (std::size_t i = 0; i < bound.args.size(); ++i) {
        if (parameters[i].kind != ParameterKind::element) continue;
        // The fast path loads and stores each element, even where the code would skip it.
        const Array* array = bound.args[i].array;
        if (!array || array->size() < bound.range.count ||
            array->dtype().size() != parameters[i].size) {
            return false;
        }
        for (std::size_t other = 0; other < bound.args.size(); ++other) {
            const bool both_read =
                parameters[i].intent == Intent::in && parameters[other].intent == Intent::in;
            if (other == i || both_read || !bound.may_alias(i, other)) continue;
            if (!writes_last_ || parameters[other].kind != ParameterKind::element ||
                !bound.is_same_array(i, other)) {
                return false;
            }
        }
    }
    return true;
}

CodePath CustomKernelSpecs::code_path_for(const BoundCall& bound) const {
    return can_use_fast_path(bound) ? CodePath::elements : CodePath::pointers;
}

const KernelSpec& CustomKernelSpecs::prepare(BoundCall& bound) const {
    if (can_use_fast_path(bound)) {
        for (std::size_t i = 0; i < bound.args.size(); ++i) {
            if (fast_->parameters[i].kind == ParameterKind::element) bound.flatten(i);
        }
        return *fast_;
    }
    if (!bound.is_strided()) return with_pointers_;
    bound.append(Scalar::typed(bound.range.start));
    bound.append(Scalar::typed(bound.range.step));
    return strided_;
}

std::string private_kernel_name(std::string_view name) { return text::concat("anycl_user_", name); }

SmallList<KernelArg, max_kernel_args> placeholders_for(const Signature& signature) {
    SmallList<KernelArg, max_kernel_args> args;
    while (args.size() < signature.parameters.size()) args.push_back(Argument(nullptr));
    return args;
}

}  // namespace engine

class ElementwiseKernel::Implementation {
public:
    Implementation(const KernelParameters& parameters, std::string_view statements,
                   const LoopCode& loop, const engine::BuildEnvironment& environment,
                   const std::string& name);

    bool needs_grid(const CustomCall& call) const {
        return always_needs_grid_ || (call.range && needs_grid_for_range_);
    }

    const engine::Signature signature;
    const engine::CustomKernelSpecs specs;
    /// This is set only if a call may need it.
    std::optional<engine::GridKernel> grid;

private:
    static engine::AccessSummary analyse_accesses(const KernelParameters& parameters,
                                                  std::string_view statements, const LoopCode& loop,
                                                  const engine::BuildEnvironment& environment);

    bool always_needs_grid_ = false;
    bool needs_grid_for_range_ = false;
};

engine::AccessSummary ElementwiseKernel::Implementation::analyse_accesses(
    const KernelParameters& parameters, std::string_view statements, const LoopCode& loop,
    const engine::BuildEnvironment& environment) {
    if (loop.is_empty())
        return engine::analyse_accesses(statements, "i n", parameters, environment);
    // The arrays' sizes can still be checked, unless the code before the loop may change its
    // bounds.
    auto accesses = engine::analyse_accesses(text::concat(loop.before, "\n;{", statements, "\n;}"),
                                             "i n", parameters, environment);
    accesses.assume_worst_case(parameters);
    return accesses;
}

ElementwiseKernel::Implementation::Implementation(const KernelParameters& parameters,
                                                  std::string_view statements, const LoopCode& loop,
                                                  const engine::BuildEnvironment& environment,
                                                  const std::string& name)
    : signature{name, parameters, analyse_accesses(parameters, statements, loop, environment)},
      specs(signature, environment, {"operation", statements, "do {", ";} while (0)"}, true,
            [](engine::KernelSpec& spec, const std::string& code) { spec.body(code); }) {
    if (signature.accesses.is_proven) return;
    always_needs_grid_ = !loop.is_empty() || environment.may_observe_launch();
    for (const char* bound : {"start", "stop", "step"}) {
        needs_grid_for_range_ |= environment.may_mention(bound) &&
                                 std::ranges::count(parameters, bound, &KernelParameter::name) == 0;
    }
    if (always_needs_grid_ || needs_grid_for_range_)
        grid.emplace(signature, statements, loop, environment);
}

ElementwiseKernel::ElementwiseKernel(const KernelParameters& parameters,
                                     std::string_view statements, const KernelOptions& options,
                                     const LoopCode& loop)
    : implementation_(std::make_shared<const Implementation>(
          parameters, statements, loop,
          engine::BuildEnvironment(options, {loop.before, statements, loop.after}), options.name)) {
}

Event ElementwiseKernel::run(std::span<const CustomArgument> arguments,
                             const CustomCall& call) const {
    const Implementation& kernel = *implementation_;
    engine::BoundCall bound(kernel.signature, arguments, call);
    if (kernel.needs_grid(call)) return bound.finish(*kernel.grid->run(bound, call));
    if (bound.range.count == 0) return bound.placement.queue().marker(call.after);
    const engine::KernelSpec& spec = kernel.specs.prepare(bound);
    return bound.finish(
        *launch_elementwise(spec, bound.placement, bound.range.count, bound.args, call.after));
}

engine::CodePath ElementwiseKernel::code_path_for(std::span<const CustomArgument> arguments,
                                                  const CustomCall& call) const {
    const Implementation& kernel = *implementation_;
    const engine::BoundCall bound(kernel.signature, arguments, call);
    return kernel.needs_grid(call) ? engine::CodePath::grid : kernel.specs.code_path_for(bound);
}

class ReductionKernel::Implementation {
public:
    Implementation(const KernelParameters& parameters, const CustomReduction& reduction,
                   const engine::BuildEnvironment& environment, const std::string& name);

    const DType dtype;
    const engine::Signature signature;
    const engine::CustomKernelSpecs specs;

private:
    static engine::AccessSummary analyse_accesses(const KernelParameters& parameters,
                                                  const CustomReduction& reduction,
                                                  const engine::BuildEnvironment& environment);
    static engine::ElementCode map_of(const CustomReduction& reduction);
    static void complete(engine::KernelSpec& spec, const CustomReduction& reduction,
                         const std::string& map);
};

engine::AccessSummary ReductionKernel::Implementation::analyse_accesses(
    const KernelParameters& parameters, const CustomReduction& reduction,
    const engine::BuildEnvironment& environment) {
    using engine::as_statement;
    auto accesses =
        engine::analyse_accesses(as_statement(reduction.map), "i n", parameters, environment);
    accesses.add(
        engine::analyse_accesses(as_statement(reduction.combine), "a b", parameters, environment));
    accesses.add(
        engine::analyse_accesses(as_statement(reduction.neutral), "", parameters, environment));
    return accesses;
}

/// PyOpenCL does not convert a mapped value before it combines it, so 0.5 is true in "a || b".
engine::ElementCode ReductionKernel::Implementation::map_of(const CustomReduction& reduction) {
    engine::Tokens tokens = engine::tokens_of(reduction.combine);
    std::erase_if(tokens, [](auto token) { return text::has_word("a b ( )", token); });
    const bool is_logical = tokens.size() == 1 && text::has_word("&& ||", tokens[0]) &&
                            reduction.dtype.kind() <= engine::Kind::real;
    return {"map", reduction.map, is_logical ? "anycl_result = 0 != (" : "anycl_result = (", ")"};
}

void ReductionKernel::Implementation::complete(engine::KernelSpec& spec,
                                               const CustomReduction& reduction,
                                               const std::string& map) {
    using namespace engine;
    const std::string type = reduction.type.empty() ? device_type(reduction.dtype) : reduction.type;
    spec.name = private_kernel_name(spec.name);
    spec.parameters.push_back(
        {ParameterKind::element, Intent::out, type, "anycl_out", reduction.dtype.size()});
    Reduction{type, with_line_directive("neutral", reduction.neutral),
              "(" + with_line_directive("combine", reduction.combine, ")"), map, "anycl_out = a"}
        .add_to(spec);
}

ReductionKernel::Implementation::Implementation(const KernelParameters& parameters,
                                                const CustomReduction& reduction,
                                                const engine::BuildEnvironment& environment,
                                                const std::string& name)
    : dtype(reduction.dtype),
      signature{name, parameters, analyse_accesses(parameters, reduction, environment)},
      specs(signature, environment, map_of(reduction), false,
            [&](engine::KernelSpec& spec, const std::string& map) {
                complete(spec, reduction, map);
            }) {}

ReductionKernel::ReductionKernel(const KernelParameters& parameters,
                                 const CustomReduction& reduction, const KernelOptions& options)
    : implementation_(std::make_shared<const Implementation>(
          parameters, reduction,
          engine::BuildEnvironment(options, {reduction.map, reduction.combine, reduction.neutral}),
          options.name)) {}

Array ReductionKernel::run(std::span<const CustomArgument> arguments, const CustomCall& call,
                           const std::optional<Array>& out) const {
    using namespace engine;
    const auto& [dtype, signature, specs] = *implementation_;
    if (out && (out->size() != 1 || out->dtype() != dtype))
        refuse(ErrorKind::value, "the output array must have one element of ", dtype.name());
    BoundCall bound(signature, arguments, call);
    const KernelSpec& spec = specs.prepare(bound);
    const Array result = out ? out->reshape({}) : Array(bound.placement, {}, dtype);
    bound.args.push_back(result);
    reduce(spec, bound.placement, bound.args,
           {bound.range.count, all_axes, dtype.size(), true, call.after});
    bound.write_back();
    return out.value_or(result);
}

engine::CodePath ReductionKernel::code_path_for(std::span<const CustomArgument> arguments,
                                                const CustomCall& call) const {
    const engine::BoundCall bound(implementation_->signature, arguments, call);
    return implementation_->specs.code_path_for(bound);
}

std::shared_ptr<const engine::CompiledProgram> ReductionKernel::program(
    const Placement& placement) const {
    using namespace engine;
    const auto& [dtype, signature, specs] = *implementation_;
    const Array result(placement, {}, dtype);
    auto args = placeholders_for(signature);
    args.push_back(result);
    std::shared_ptr<const CompiledProgram> compiled;
    reduce(
        specs.with_pointers(), placement, args,
        {.shape = 2, .axes = all_axes, .accumulator_size = dtype.size(), .build_only = &compiled});
    return compiled;
}

}  // namespace anycl
