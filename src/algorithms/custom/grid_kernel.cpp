#include "algorithms/custom/grid_kernel.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace anycl::engine {
namespace {

/// Generates the kernel's source. Every name that the user's code should not see starts with
/// `anycl_`.
class GridWriter {
public:
    GridWriter(const Signature& signature, std::string_view statements, const LoopCode& loop,
               const BuildEnvironment& environment)
        : signature_(signature), statements_(statements), loop_(loop), environment_(environment) {}

    std::string kernel(bool has_range) const {
        const std::string i = visible_name("i");
        const std::string first =
            text::concat(visible_name("work_group_start"), " + ", visible_name("lid"));
        std::string code = text::concat(
            signature(), declared("int", "lid", "get_local_id(0)"),
            declared("int", "gsize", "get_global_size(0)"),
            declared("int", "work_group_start", "get_local_size(0) * get_group_id(0)"),
            declared("long", "n", "anycl_call.anycl_count"), declared("long", "i", "0"));
        std::string head = text::concat("for (", i, " = ", first, "; ", i, " < ", visible_name("n"),
                                        "; ", i, " += ", visible_name("gsize"), ")");
        if (has_range) {
            for (const char* name : {"start", "stop", "step"})
                code += declared("long", name, text::concat("anycl_call.anycl_", name));
            const std::string step = visible_name("step");
            const std::string stop = visible_name("stop");
            head = text::concat("for (", i, " = ", visible_name("start"), " + (", first, ") * ",
                                step, "; ", step, " < 0 ? ", i, " > ", stop, " : ", i, " < ", stop,
                                "; ", i, " += ", visible_name("gsize"), " * ", step, ")");
        }
        return text::concat(code, with_line_directive("loop_prep", loop_.before, ";"), head, " {",
                            with_line_directive("operation", statements_, ";"), "}",
                            with_line_directive("after_loop", loop_.after, ";"), "}\n");
    }

private:
    std::string signature() const {
        std::string parameters;
        std::string pointers;
        std::size_t arrays = 0;
        for (const KernelParameter& parameter : signature_.parameters) {
            if (!parameter.is_array) {
                parameters += text::concat(parameter.type, ' ', parameter.name, ", ");
                continue;
            }
            const std::string type = text::concat("__global ", parameter.type, '*');
            parameters += text::concat("__global char* anycl_base", arrays, ", ");
            pointers += text::concat(type, ' ', parameter.name, " = (", type, ")(anycl_base",
                                     arrays, " + anycl_call.anycl_offsets[", arrays, "]);\n");
            ++arrays;
        }
        return text::concat(
            "typedef struct { long anycl_count, anycl_start, anycl_stop, anycl_step, "
            "anycl_offsets[",
            arrays + 1, "]; } anycl_grid_call;\n__kernel void ", signature_.name, '(', parameters,
            "anycl_grid_call anycl_call) {\n", pointers);
    }

    /// Whether the user's code has a parameter, a macro, a function or a variable of this name.
    bool is_taken(std::string_view name) const {
        if (environment_.defines(name) ||
            std::ranges::count(signature_.parameters, name, &KernelParameter::name) > 0) {
            return true;
        }
        const auto has_pair = [](std::string_view code, const auto& is_pair) {
            const Tokens tokens = tokens_of(code);
            return std::ranges::adjacent_find(tokens, is_pair) != tokens.end();
        };
        const auto is_call = [&](auto left, auto right) { return left == name && right == "("; };
        const auto is_declaration = [&](auto left, auto right) {
            return right == name && name != "i" && (is_movable_type(left) || left == "size_t");
        };
        return has_pair(statements_, is_call) ||
               has_pair(outside_brackets(loop_.before), is_declaration);
    }

    /// Only a declaration outside all brackets can clash with the kernel's own.
    static std::string outside_brackets(std::string_view code) {
        std::string outer;
        int depth = 0;
        for (const std::string_view token : tokens_of(code)) {
            if (token == "(" || token == "{") ++depth;
            if (depth == 0) outer += text::concat(token, ' ');
            if ((token == ")" || token == "}") && --depth == 0) outer += "() ";
        }
        return outer;
    }

    std::string visible_name(std::string_view name) const {
        return text::concat(is_taken(name) ? "anycl_" : "", name);
    }
    std::string declared(std::string_view type, std::string_view name,
                         std::string_view value) const {
        return text::concat(type, ' ', visible_name(name), " = ", value, ";\n");
    }

    const Signature& signature_;
    std::string_view statements_;
    const LoopCode& loop_;
    const BuildEnvironment& environment_;
};

/// The kernel holds the global size in the int `gsize`.
constexpr std::int64_t max_work_items = std::numeric_limits<std::int32_t>::max();

struct Grid {
    std::int64_t groups;
    std::int64_t group;
};

/// Returns PyOpenCL's launch sizes, so that code which seeds a generator by its work-item gives the
/// same numbers. There are up to 32 work-groups for each compute unit, which then grow from 32
/// work-items to 128.
Grid grid_for(std::int64_t count, const DeviceTraits& traits, std::int64_t max_group_size) {
    const std::int64_t widest = std::min<std::int64_t>(max_group_size, 128);
    const std::int64_t narrowest = std::min<std::int64_t>(widest, 32);
    const std::int64_t needed = std::max<std::int64_t>(divide_up(count, narrowest), 1);
    const std::int64_t groups = std::min(needed, 32 * traits.compute_units);
    return {groups, std::min(divide_up(needed, groups) * narrowest, widest)};
}

}  // namespace

GridKernel::GridKernel(const Signature& signature, std::string_view statements,
                       const LoopCode& loop, const BuildEnvironment& environment)
    : counting_(environment.start_spec()),
      may_return_(std::ranges::count(tokens_of(statements), "return") > 0) {
    counting_.parameters = signature.pointer_parameters();
    ranged_ = counting_;
    const GridWriter writer(signature, statements, loop, environment);
    environment.finalize(counting_.body(writer.kernel(false)));
    environment.finalize(ranged_.body(writer.kernel(true)));
}

std::shared_ptr<const Command> GridKernel::run(const BoundCall& bound,
                                               const CustomCall& call) const {
    const KernelSpec& spec = call.range ? ranged_ : counting_;
    const Stream& stream = stream_of(bound.placement);
    const auto compiled = stream.device_state().program({CacheKey("grid", spec.id)}, [&] {
        return ProgramSource{spec.preamble + spec.snippets[0].second, {spec.name}, spec.options};
    });

    const auto [start, step, count] = bound.range;
    const std::int64_t stop = call.stop.value_or(start + count * step);
    SmallList<std::int64_t, max_kernel_args + 5> words;
    for (const std::int64_t word : {count, start, stop, step}) words.push_back(word);
    SmallList<LaunchArg, max_kernel_args> arguments;
    for (const KernelArg& arg : bound.args) {
        const Parameter& parameter = spec.parameters[arguments.size()];
        const auto use = parameter.intent == Intent::in ? reading : writing;
        arguments.push_back(arg.array ? LaunchArg(use(*arg.array)) : LaunchArg(arg.argument));
        if (parameter.kind == ParameterKind::pointer)
            words.push_back(arg.array ? arg.array->offset() : 0);
    }
    // C has no empty arrays, so the array of offsets has a spare element.
    words.push_back(0);
    arguments.push_back(
        Argument(Argument::Kind::raw, words.data(), words.size() * sizeof(std::int64_t)));
    const std::int64_t whole_steps = std::min(count, std::abs((stop - start) / step));
    auto [groups, group] = grid_for(whole_steps, stream.traits(), compiled->max_group_size);
    if (may_return_) groups = std::clamp(divide_up(count, group), groups, max_work_items / group);
    require_loop_iterations(stream.traits(), divide_up(count, groups * group));
    return launch(stream, compiled->kernels[0], groups, group, arguments, call.after);
}

}  // namespace anycl::engine
