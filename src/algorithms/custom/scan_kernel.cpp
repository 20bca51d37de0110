#include <algorithm>

#include <anycl/array/scan_kernel.hpp>

#include "algorithms/custom/custom.hpp"
#include "algorithms/scan/scan.hpp"

namespace anycl {
namespace engine {
namespace {

/// Analyses the code that computes an element's input and whether a segment starts there.
AccessSummary analyse_input(const KernelParameters& parameters, const CustomScan& scan,
                            const BuildEnvironment& environment) {
    const auto accesses = [&](std::string_view expression, std::string_view given) {
        return analyse_accesses(text::concat(scan.before_input, "\n;", as_statement(expression)),
                                given, parameters, environment);
    };
    AccessSummary input = accesses(scan.input, "i N");
    if (!scan.starts_segment.empty()) input.add(accesses(scan.starts_segment, "i N a"));
    return input;
}

AccessSummary analyse_scan(const AccessSummary& input, const AccessSummary& output,
                           const KernelParameters& parameters, const CustomScan& scan,
                           const BuildEnvironment& environment) {
    AccessSummary accesses = input;
    accesses.add(output);
    accesses.add(analyse_accesses(as_statement(scan.combine), "a b across_seg_boundary N",
                                  parameters, environment));
    accesses.add(analyse_accesses(as_statement(scan.neutral), "N", parameters, environment));
    return accesses;
}

/// Whether `combine` uses `across_seg_boundary`, directly or through a macro.
bool restarts_segments_itself(const CustomScan& scan, const BuildEnvironment& environment) {
    constexpr std::string_view flag = "across_seg_boundary";
    return std::ranges::any_of(tokens_of(scan.combine), [&](std::string_view token) {
        return token == flag || (environment.defines(token) && environment.mentions(flag));
    });
}

}  // namespace
}  // namespace engine

class ScanKernel::Implementation {
public:
    Implementation(const KernelParameters& parameters, const CustomScan& scan,
                   const engine::BuildEnvironment& environment, const std::string& name);

    engine::BoundCall bind(std::span<const CustomArgument> arguments, const CustomCall& call) const;
    engine::CodePath code_path_for(const engine::BoundCall& bound) const;
    Event run(engine::BoundCall& bound, const CustomCall& call) const;
    std::shared_ptr<const engine::CompiledProgram> program(const Placement& placement) const;

private:
    engine::Scan code_for(const engine::BuildEnvironment& environment);
    engine::ScanOptions scan_options(const Shape& shape) const;
    bool is_always_staged() const { return !signature_.accesses.is_proven || input_.may_write(); }

    CustomScan scan_;
    engine::AccessSummary input_;
    engine::AccessSummary output_;
    engine::Signature signature_;
    bool needs_last_;
    /// This kernel spec may evaluate an input more than once, and after other elements' outputs.
    engine::KernelSpec direct_;
    /// Where that could change the result, `staging_` stores all inputs and `staged_` scans them.
    engine::KernelSpec staging_;
    engine::KernelSpec staged_;
};

ScanKernel::Implementation::Implementation(const KernelParameters& parameters,
                                           const CustomScan& scan,
                                           const engine::BuildEnvironment& environment,
                                           const std::string& name)
    : scan_(scan),
      input_(engine::analyse_input(parameters, scan, environment)),
      output_(engine::analyse_accesses(scan.output, "i N item prev_item last_item", parameters,
                                       environment)),
      signature_{name, parameters,
                 engine::analyse_scan(input_, output_, parameters, scan, environment)},
      needs_last_(environment.may_mention("last_item")),
      direct_(environment.start_spec()) {
    using namespace engine;
    using text::concat;
    if (!scan.index.is_integer())
        refuse(ErrorKind::type, "a scan's index must be an integer, but is ", scan.index.name());
    direct_.name = private_kernel_name(name);
    direct_.parameters = signature_.pointer_parameters();
    const bool has_own_n =
        environment.defines("N") || std::ranges::count(parameters, "N", &KernelParameter::name) > 0;
    direct_.value(has_own_n ? "anycl_count" : "N", scan.index);
    Scan code = code_for(environment);

    staging_ = direct_;
    staging_.parameters.push_back(
        {ParameterKind::pointer, Intent::out, code.total, "anycl_inputs", scan.dtype.size()});
    staged_ = staging_.add(ParameterKind::pointer, Intent::out, "anycl_flags", DType::boolean);
    const bool has_flags = !scan.starts_segment.empty();
    staging_.declare("\n#define ANYCL_N anycl_unused\n");
    staging_.body(concat(
        code.total, " anycl_result; bool anycl_starts[1]; const long anycl_at = i;", "\n{ ",
        code.index, " i = anycl_at;\n", code.input, "}\nanycl_inputs[anycl_at] = anycl_result;",
        has_flags ? "anycl_flags[anycl_at] = *anycl_starts" : ""));
    environment.finalize(staging_);
    code.add_to(direct_);
    environment.finalize(direct_);
    code.input = concat("anycl_result = anycl_inputs[i];",
                        has_flags ? "*anycl_starts = anycl_flags[i]" : "");
    code.add_to(staged_);
    environment.finalize(staged_);
}

/// Returns the scan's snippets, and adds the declarations that they need to `direct_`.
engine::Scan ScanKernel::Implementation::code_for(const engine::BuildEnvironment& environment) {
    using namespace engine;
    using text::concat;
    const std::string type = scan_.type.empty() ? device_type(scan_.dtype) : scan_.type;
    const std::string index = device_type(scan_.index);
    Scan code{.total = type,
              .neutral = with_line_directive("neutral", scan_.neutral),
              .combine = "(" + with_line_directive("combine", scan_.combine, ")"),
              .input = concat(scan_.before_input, "\nanycl_result = (",
                              with_line_directive("input", scan_.input, ");")),
              .output = concat("const ", index, " anycl_at = i;\ndo { ", index, " i = anycl_at;\n{",
                               with_line_directive("output", scan_.output, ";"), "}} while (0)"),
              .index = index};
    if (scan_.neutral.empty() && scan_.dtype.kind() <= Kind::real) {
        code.neutral = "0";
    } else if (scan_.neutral.empty()) {
        code.neutral = "anycl_zero()";
        // `{0}` zeroes a struct's second member whatever its type, without naming its parts.
        direct_.declare(
            concat("\nANYCL_FUNCTION ", type, " anycl_zero(void) { struct { int anycl_first; ",
                   type, " anycl_value; } anycl_all = {0}; return anycl_all.anycl_value; }\n"));
    }
    if (scan_.starts_segment.empty()) return code;
    if (!restarts_segments_itself(scan_, environment))
        code.combine = "across_seg_boundary ? b : " + code.combine;
    code.input += concat("{ const ", type, " a = anycl_result; *anycl_starts = (",
                         with_line_directive("segment", scan_.starts_segment, ");"), "}\n");
    return code;
}

engine::BoundCall ScanKernel::Implementation::bind(std::span<const CustomArgument> arguments,
                                                   const CustomCall& call) const {
    if (call.range && (call.range->start != 0 || call.range->step != 1 || call.range->count < 0)) {
        engine::refuse(engine::ErrorKind::value, "scan '", signature_.name,
                       "' counts from 0 in steps of 1 up to a size that is not negative");
    }
    return {signature_, arguments, call};
}

engine::CodePath ScanKernel::Implementation::code_path_for(const engine::BoundCall& bound) const {
    using engine::CodePath;
    if (is_always_staged()) return CodePath::staged;
    CodePath code_path = CodePath::direct;
    for (std::size_t in = 0; in < input_.uses.size(); ++in) {
        for (std::size_t out = 0; out < output_.uses.size() && input_.uses[in].may_read; ++out) {
            if (!output_.uses[out].may_write || !bound.may_alias(in, out)) continue;
            if (input_.uses[in].may_access_others || output_.uses[out].may_access_others ||
                !bound.is_same_array(in, out)) {
                return CodePath::staged;
            }
            code_path = CodePath::in_place;
        }
    }
    return code_path;
}

engine::ScanOptions ScanKernel::Implementation::scan_options(const Shape& shape) const {
    return {.shape = shape,
            .axes = engine::all_axes,
            .accumulator_size = scan_.dtype.size(),
            .is_exactly_associative = scan_.dtype.kind() <= engine::Kind::integer,
            .is_segmented = !scan_.starts_segment.empty(),
            .has_neutral = !scan_.neutral.empty(),
            .needs_last = needs_last_,
            .is_sequential = scan_.is_sequential};
}

Event ScanKernel::Implementation::run(engine::BoundCall& bound, const CustomCall& call) const {
    using namespace engine;
    const std::int64_t count = bound.range.count;
    if (!Scalar(count).fits(scan_.index)) {
        refuse(ErrorKind::overflow, "scan '", signature_.name, "' has ", count,
               " elements, too many for its index of ", scan_.index.name(), "; choose a wider one");
    }
    if (count == 0) return bound.placement.queue().marker(call.after);
    const CodePath code_path = code_path_for(bound);
    bound.append(Scalar(count).to(scan_.index));

    const Shape shape(count);
    ScanOptions options = scan_options(shape);
    options.is_in_place = code_path == CodePath::in_place;
    options.after = call.after;
    if (code_path != CodePath::staged)
        return bound.finish(*scan(direct_, bound.placement, bound.args, options));

    const Array inputs = scratch(bound.placement, count, scan_.dtype);
    const Array flags = scratch(bound.placement, options.is_segmented ? count : 0, DType::boolean);
    bound.args.push_back(inputs);
    bound.args.push_back(flags);
    launch_elementwise(staging_, bound.placement, shape, bound.args, call.after);
    return bound.finish(*scan(staged_, bound.placement, bound.args, options));
}

std::shared_ptr<const engine::CompiledProgram> ScanKernel::Implementation::program(
    const Placement& placement) const {
    using namespace engine;
    const KernelSpec& spec = is_always_staged() ? staged_ : direct_;
    auto args = placeholders_for(signature_);
    while (args.size() < spec.parameters.size()) args.push_back(Argument(nullptr));
    const Shape shape(2);
    std::shared_ptr<const CompiledProgram> compiled;
    ScanOptions options = scan_options(shape);
    options.build_only = &compiled;
    scan(spec, placement, args, options);
    return compiled;
}

ScanKernel::ScanKernel(const KernelParameters& parameters, const CustomScan& scan,
                       const KernelOptions& options)
    : implementation_(std::make_shared<const Implementation>(
          parameters, scan,
          engine::BuildEnvironment(options, {scan.before_input, scan.input, scan.starts_segment,
                                             scan.combine, scan.neutral, scan.output}),
          options.name)) {}

Event ScanKernel::run(std::span<const CustomArgument> arguments, const CustomCall& call) const {
    engine::BoundCall bound = implementation_->bind(arguments, call);
    return implementation_->run(bound, call);
}

engine::CodePath ScanKernel::code_path_for(std::span<const CustomArgument> arguments,
                                           const CustomCall& call) const {
    return implementation_->code_path_for(implementation_->bind(arguments, call));
}

std::shared_ptr<const engine::CompiledProgram> ScanKernel::program(
    const Placement& placement) const {
    return implementation_->program(placement);
}

}  // namespace anycl
