#include "array/codegen/kernel_spec.hpp"

#include <algorithm>

#include "array/codegen/math/simd_math.hpp"
#include "array/codegen/private_names.hpp"
#include "array/codegen/spec_cache.hpp"
#include "array/types.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

using text::concat;

constexpr std::string_view access_source =
#include "access.cl.inc"
    ;
constexpr std::string_view half_source =
#include "half.cl.inc"
    ;

std::int64_t array_count(const KernelSpec& spec) {
    return std::ranges::count_if(spec.parameters, [](const Parameter& parameter) {
        return parameter.kind != ParameterKind::value;
    });
}

/// Returns the X-macro lists of parameters that access.cl describes.
std::string lists_of(const KernelSpec& spec) {
    const std::int64_t arrays = array_count(spec);
    const auto list = [&](const char* name, const auto& includes) {
        std::string line = concat("#define ANYCL_", name, "(ANYCL_EACH)");
        std::int64_t next_array = 0;
        std::int64_t next_value = arrays;
        for (const auto& [kind, intent, type, variable, size] : spec.parameters) {
            const std::int64_t slot = kind == ParameterKind::value ? next_value++ : next_array++;
            if (!includes(kind, intent)) continue;
            const bool is_pointer =
                kind == ParameterKind::address || kind == ParameterKind::pointer;
            line +=
                concat(" ANYCL_EACH(", slot, ", ", is_pointer ? concat("global ", type, '*') : type,
                       ", ", variable, ", ", size, ')');
        }
        return line + '\n';
    };
    using enum ParameterKind;
    return concat(
        "#define ANYCL_ARRAY_COUNT ", std::max<std::int64_t>(arrays, 1), '\n',
        list("ALL", [](ParameterKind, Intent) { return true; }),
        list("ARRAYS", [](ParameterKind kind, Intent) { return kind != value; }),
        list("VALUES", [](ParameterKind kind, Intent) { return kind == value; }),
        list("POINTERS", [](ParameterKind kind, Intent) { return kind == pointer; }),
        list("ADDRESSES", [](ParameterKind kind, Intent) { return kind == address; }),
        list("INDEXED",
             [](ParameterKind kind, Intent) { return kind == element || kind == address; }),
        list("LOADED", [](ParameterKind kind,
                          Intent intent) { return kind == element && intent != Intent::out; }),
        list("STORED", [](ParameterKind kind, Intent intent) {
            return kind == element && intent != Intent::in;
        }));
}

/// Returns the members of anycl_values in access.cl. With `fills_padding`, explicit bytes replace
/// the padding.
std::string members_of(const KernelSpec& spec, bool fills_padding) {
    if (!fills_padding) return "#define ANYCL_MEMBERS ANYCL_ALL(ANYCL_MEMBER)\n";
    constexpr std::int64_t widest_alignment = 16;
    std::string line = "#define ANYCL_MEMBERS";
    std::int64_t offset = sizeof(cl_int);
    const auto fill_to = [&](std::int64_t alignment) {
        for (; offset % alignment != 0; ++offset) line += concat(" uchar anycl_gap", offset, ';');
    };
    std::int64_t next_array = 0;
    std::int64_t next_value = array_count(spec);
    for (const auto& [kind, intent, type, variable, size] : spec.parameters) {
        const bool is_pointer = kind == ParameterKind::address || kind == ParameterKind::pointer;
        const std::int64_t held = is_pointer ? 8 : size;
        fill_to(std::clamp<std::int64_t>(held & -held, 1, widest_alignment));
        line += concat(" ANYCL_MEMBER(", kind == ParameterKind::value ? next_value++ : next_array++,
                       ", ", is_pointer ? concat("global ", type, '*') : type, ", , )");
        offset += held;
    }
    fill_to(widest_alignment);
    return line + '\n';
}

/// Whether the type is one of OpenCL C's scalars or vectors.
bool is_number(std::string_view type) {
    return text::has_word("char uchar short ushort int uint long ulong float double",
                          type.substr(0, type.find_last_not_of("0123456789") + 1));
}

/// Returns the statements that zero the members which have no value until they are loaded.
std::string zeros_of(const KernelSpec& spec) {
    std::string line = "#define ANYCL_ZEROS";
    std::int64_t slot = 0;
    for (const Parameter& parameter : spec.parameters) {
        if (parameter.kind == ParameterKind::value) continue;
        const bool is_record =
            parameter.kind == ParameterKind::element && !is_number(parameter.type);
        line += is_record ? concat(" ANYCL_ZERO_RECORD(", slot, ", ", parameter.type, ')')
                          : concat(" ANYCL_ZERO(", slot, ')');
        ++slot;
    }
    return line + '\n';
}

/// Puts code on lines of its own, so that it may hold directives and end in a comment.
std::string own_code(const KernelSpec& spec, std::string_view code) {
    return spec.has_user_code ? verbatim(code) : concat('\n', code, '\n');
}

/// Replaces the algorithm's placeholders in one pass, so that a snippet is never searched for
/// placeholders itself.
std::string filled(std::string_view algorithm, const KernelSpec& spec) {
    std::string result;
    while (!algorithm.empty()) {
        const std::size_t start = std::min(algorithm.find("ANYCL_"), algorithm.size());
        const std::size_t end = std::min(
            algorithm.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", start), algorithm.size());
        const std::string_view word = algorithm.substr(start, end - start);
        const auto snippet =
            std::ranges::find(spec.snippets, word, &std::pair<std::string, std::string>::first);
        result += algorithm.substr(0, start);
        result +=
            snippet == spec.snippets.end() ? std::string(word) : own_code(spec, snippet->second);
        algorithm.remove_prefix(end);
    }
    return result;
}

}  // namespace

KernelSpec& KernelSpec::add(ParameterKind kind, Intent intent, std::string parameter, DType dtype) {
    parameters.push_back({kind, intent,
                          kind == ParameterKind::address ? "char" : device_type(dtype),
                          std::move(parameter), dtype.size()});
    return declare(declaration_of(dtype));
}

KernelSpec& KernelSpec::declare(std::string_view text) {
    if (!text::contains(preamble, text)) preamble += text;
    return *this;
}

KernelSpec& KernelSpec::set(std::string placeholder, std::string text) {
    snippets.emplace_back(std::move(placeholder), std::move(text));
    return *this;
}

KernelSpec& KernelSpec::finalize() {
    std::string all =
        concat(name, '\0', lists_of(*this), preamble, '\0', options, '\0', forbids_contraction,
               has_user_code, is_expression, is_vectorizable, cost, ' ', total_cost);
    for (const auto& [placeholder, text] : snippets) all += concat('\0', placeholder, '\0', text);
    id = spec_id_for(all);
    return *this;
}

ProgramSource source_of(const KernelSpec& spec, const DeviceTraits& traits, const Defines& defines,
                        std::string_view algorithm, std::initializer_list<const char*> suffixes) {
    ProgramSource source{.text = spec.forbids_contraction ? "#pragma OPENCL FP_CONTRACT OFF\n" : "",
                         .options = spec.forbids_contraction
                                        ? concat(traits.exact_options, ' ', spec.options)
                                        : spec.options};
    source.text += concat(own_code(spec, "#define ANYCL_NAME " + spec.name), "#define ANYCL_GPU ",
                          traits.uses_gpu_kernels, "\n#define ANYCL_AVOIDS_PADDING ",
                          traits.tuning.avoids_padding, '\n');
    for (const auto& [name, value] : defines)
        source.text += concat("#define ANYCL_", name, ' ', value, '\n');
    const std::string code =
        concat(own_code(spec, lists_of(spec) + members_of(spec, traits.tuning.avoids_padding) +
                                  zeros_of(spec) + spec.preamble),
               access_source, filled(algorithm, spec));
    if (text::contains(code, "anycl_from_half") || text::contains(code, "anycl_half_of"))
        source.text += half_source;
    // Contraction would make the functions' bits depend on the code around them.
    source.text += simd_source_for(
        code, !traits.uses_gpu_kernels && spec.forbids_contraction && !spec.has_user_code);
    source.text += code;
    for (const char* suffix : suffixes) source.kernels.push_back(spec.name + suffix);
    return source;
}

}  // namespace anycl::engine
