#include <anycl/array/scan_kernel.hpp>

#include "algorithms/custom.hpp"
#include "algorithms/scan.hpp"
#include "algorithms/scan_uses.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace engine {
namespace {

KernelParameters with_constness(KernelParameters parameters, const std::vector<ScanUse>& uses) {
    for (std::size_t i = 0; i < uses.size(); ++i) parameters[i].is_const = !uses[i].is_written;
    return parameters;
}

}  // namespace
}  // namespace engine

class ScanKernel::Implementation {
public:
    Implementation(const KernelParameters& parameters, const CustomScan& scan,
                   const KernelOptions& options);
    Event run(std::span<const CustomArgument> arguments, const CustomCall& call) const;

private:
    CustomScan scan_;
    std::vector<engine::ScanUse> uses_;
    engine::Custom custom_;
    bool has_effects_;
    bool needs_last_;
    engine::Recipe direct_;
    /// Where outputs could change inputs, one kernel stores them all and another scans those.
    engine::Recipe staging_;
    engine::Recipe staged_;
};

ScanKernel::Implementation::Implementation(const KernelParameters& parameters,
                                           const CustomScan& scan, const KernelOptions& options)
    : scan_(scan),
      uses_(engine::scan_uses(parameters, scan, options)),
      custom_(with_constness(parameters, uses_), "", "", options, [](auto&, const auto&) {}),
      has_effects_(engine::input_has_effects(scan)),
      needs_last_(text::contains(scan.output + options.preamble, "last_item")),
      direct_(custom_.plain()) {
    using namespace engine;
    using text::concat;
    if (!scan.index.is_integer())
        refuse(Fault::type, "a scan's index must be an integer, but is ", scan.index.name());
    const std::string type = scan.type.empty() ? device_type(scan.dtype) : scan.type;
    const std::string index = device_type(scan.index);
    const bool has_own_n = std::ranges::count(parameters, "N", &KernelParameter::name) > 0;
    direct_.value(has_own_n ? "anycl_count" : "N", scan.index);
    Scan code{.total = type,
              .neutral = scan.neutral,
              .combine = scan.combine,
              .output = scan.output,
              .index = index};
    if (scan.neutral.empty() && scan.dtype.kind() <= Kind::real) {
        code.neutral = "0";
    } else if (scan.neutral.empty()) {
        code.neutral = "anycl_zero()";
        // As a later member, a value of any type can be zeroed without naming its parts.
        direct_.declare(concat("\nANYCL_FUNCTION ", type,
                               " anycl_zero(void) { struct { int first; ", type,
                               " value; } zero = {0}; return zero.value; }\n"));
    }
    if (!scan.starts_segment.empty() &&
        !text::contains(scan.combine + options.preamble, "across_seg_boundary"))
        code.combine = concat("across_seg_boundary ? b : (\n", scan.combine, "\n)");
    code.input = concat(scan.before_input, "\nanycl_result = (\n", scan.input, "\n);\n");
    if (!scan.starts_segment.empty()) {
        code.input += concat("{ const ", type, " a = anycl_result; *anycl_starts = (\n",
                             scan.starts_segment, "\n); }\n");
    }

    staging_ = direct_;
    staging_.parameters.push_back(
        {Form::pointer, Flow::out, type, "anycl_inputs", scan.dtype.size()});
    staged_ = staging_.add(Form::pointer, Flow::out, "anycl_flags", DType::boolean);
    const bool has_flags = !scan.starts_segment.empty();
    staging_.body(concat(type, " anycl_result; bool anycl_starts[1]; const ", index,
                         " anycl_at = i;\n{ const ", index, " i = anycl_at;\n", code.input,
                         "}\nanycl_inputs[i] = anycl_result;",
                         has_flags ? "anycl_flags[i] = *anycl_starts" : ""));
    staging_.seal();
    code.add_to(direct_);
    direct_.seal();
    code.input = concat("anycl_result = anycl_inputs[i];",
                        has_flags ? "*anycl_starts = anycl_flags[i]" : "");
    code.add_to(staged_);
    staged_.seal();
}

Event ScanKernel::Implementation::run(std::span<const CustomArgument> arguments,
                                      const CustomCall& call) const {
    using namespace engine;
    if (call.range && (call.range->start != 0 || call.range->step != 1 || call.range->count < 0))
        refuse(Fault::value, "scan '", direct_.name,
               "' counts from 0 in steps of 1 up to a size that is not negative");
    Custom::Call bound(custom_, arguments, call);
    if (!Scalar(bound.count).fits(scan_.index)) {
        refuse(Fault::overflow, "scan '", direct_.name, "' has ", bound.count,
               " elements, too many for its index of ", scan_.index.name(), "; choose a wider one");
    }
    if (bound.count == 0) return bound.home.queue().marker(call.after);
    const Scalar count = Scalar(bound.count).to(scan_.index);
    bound.bindings.push_back(count);

    const Interference found =
        has_effects_ ? Interference::any : interference(uses_, direct_, bound.bindings);
    const bool is_segmented = !scan_.starts_segment.empty();
    Array inputs;
    Array flags;
    if (found == Interference::any) {
        inputs = scratch(bound.home, bound.count, scan_.dtype);
        flags = scratch(bound.home, is_segmented ? bound.count : 0, DType::boolean);
        bound.bindings.push_back(inputs);
        bound.bindings.push_back(flags);
        for_each(staging_, bound.home, bound.count, bound.bindings, call.after);
    }
    const auto command =
        scan(found == Interference::any ? staged_ : direct_, bound.home, bound.bindings,
             {.shape = bound.count,
              .axes = all_axes,
              .total_size = scan_.dtype.size(),
              .is_exact = scan_.dtype.kind() <= Kind::integer,
              .is_in_place = found == Interference::in_place,
              .is_segmented = is_segmented,
              .has_neutral = !scan_.neutral.empty(),
              .needs_last = needs_last_,
              .is_sequential = scan_.is_sequential,
              .after = call.after});
    const Array* written_last = bound.write_back();
    return written_last ? written_last->events().back()
                        : engine::event_for_user(engine::stream_of(bound.home), *command);
}

ScanKernel::ScanKernel(const KernelParameters& parameters, const CustomScan& scan,
                       const KernelOptions& options)
    : implementation_(std::make_shared<const Implementation>(parameters, scan, options)) {}

Event ScanKernel::run(std::span<const CustomArgument> arguments, const CustomCall& call) const {
    return implementation_->run(arguments, call);
}

}  // namespace anycl
