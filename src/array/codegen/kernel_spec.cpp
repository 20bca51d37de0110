#include "array/codegen/kernel_spec.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "array/codegen/private_names.hpp"
#include "array/types.hpp"
#include "runtime/call.hpp"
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

struct Cookbook {
    std::mutex mutex;
    std::unordered_map<std::uint64_t, Recipe> recipes;

    static Cookbook& instance() {
        runtime::refuse_after_fork("Array");
        static auto& cookbook = *new Cookbook;
        return cookbook;
    }
};

std::int64_t array_count(const Recipe& recipe) {
    return std::ranges::count_if(recipe.parameters, [](const Parameter& parameter) {
        return parameter.form != Form::value;
    });
}

/// The lists that access.cl describes.
std::string lists_of(const Recipe& recipe) {
    const std::int64_t arrays = array_count(recipe);
    const auto list = [&](const char* name, const auto& includes) {
        std::string line = concat("#define ANYCL_", name, "(ANYCL_EACH)");
        std::int64_t next_array = 0;
        std::int64_t next_value = arrays;
        for (const auto& [form, flow, type, variable, size] : recipe.parameters) {
            const std::int64_t slot = form == Form::value ? next_value++ : next_array++;
            if (!includes(form, flow)) continue;
            const bool is_pointer = form == Form::address || form == Form::pointer;
            line +=
                concat(" ANYCL_EACH(", slot, ", ", is_pointer ? concat("global ", type, '*') : type,
                       ", ", variable, ", ", size, ')');
        }
        return line + '\n';
    };
    using enum Form;
    return concat(
        "#define ANYCL_ARRAY_COUNT ", std::max<std::int64_t>(arrays, 1), '\n',
        list("ALL", [](Form, Flow) { return true; }),
        list("ARRAYS", [](Form form, Flow) { return form != value; }),
        list("VALUES", [](Form form, Flow) { return form == value; }),
        list("POINTERS", [](Form form, Flow) { return form == pointer; }),
        list("ADDRESSES", [](Form form, Flow) { return form == address; }),
        list("WALKED", [](Form form, Flow) { return form == element || form == address; }),
        list("LOADED", [](Form form, Flow flow) { return form == element && flow != Flow::out; }),
        list("STORED", [](Form form, Flow flow) { return form == element && flow != Flow::in; }));
}

/// The members of anycl_values in access.cl. With `fills_padding`, bytes stand in each gap.
std::string members_of(const Recipe& recipe, bool fills_padding) {
    if (!fills_padding) return "#define ANYCL_MEMBERS ANYCL_ALL(ANYCL_MEMBER)\n";
    constexpr std::int64_t widest_alignment = 16;
    std::string line = "#define ANYCL_MEMBERS";
    std::int64_t offset = sizeof(cl_int);
    const auto fill_to = [&](std::int64_t alignment) {
        for (; offset % alignment != 0; ++offset) line += concat(" uchar anycl_gap", offset, ';');
    };
    std::int64_t next_array = 0;
    std::int64_t next_value = array_count(recipe);
    for (const auto& [form, flow, type, variable, size] : recipe.parameters) {
        const bool is_pointer = form == Form::address || form == Form::pointer;
        const std::int64_t held = is_pointer ? 8 : size;
        fill_to(std::clamp<std::int64_t>(held & -held, 1, widest_alignment));
        line += concat(" ANYCL_MEMBER(", form == Form::value ? next_value++ : next_array++, ", ",
                       is_pointer ? concat("global ", type, '*') : type, ", , )");
        offset += held;
    }
    fill_to(widest_alignment);
    return line + '\n';
}

/// Whether it names one of OpenCL C's scalars or vectors.
bool is_number(std::string_view type) {
    return text::has_word("char uchar short ushort int uint long ulong float double",
                          type.substr(0, type.find_last_not_of("0123456789") + 1));
}

/// The statements of access.cl that zero the members which have no value until they are loaded.
std::string zeros_of(const Recipe& recipe) {
    std::string line = "#define ANYCL_ZEROS";
    std::int64_t slot = 0;
    for (const Parameter& parameter : recipe.parameters) {
        if (parameter.form == Form::value) continue;
        const bool is_record = parameter.form == Form::element && !is_number(parameter.type);
        line += is_record ? concat(" ANYCL_ZERO_RECORD(", slot, ", ", parameter.type, ')')
                          : concat(" ANYCL_ZERO(", slot, ')');
        ++slot;
    }
    return line + '\n';
}

/// On lines of its own, it may hold directives and end in a comment.
std::string own_code(const Recipe& recipe, std::string_view code) {
    return recipe.has_user_code ? verbatim(code) : concat('\n', code, '\n');
}

/// In one pass, so that a snippet is never searched for placeholders itself.
std::string filled(std::string_view algorithm, const Recipe& recipe) {
    std::string result;
    while (!algorithm.empty()) {
        const std::size_t start = std::min(algorithm.find("ANYCL_"), algorithm.size());
        const std::size_t end = std::min(
            algorithm.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", start), algorithm.size());
        const std::string_view word = algorithm.substr(start, end - start);
        const auto snippet =
            std::ranges::find(recipe.snippets, word, &std::pair<std::string, std::string>::first);
        result += algorithm.substr(0, start);
        result += snippet == recipe.snippets.end() ? std::string(word)
                                                   : own_code(recipe, snippet->second);
        algorithm.remove_prefix(end);
    }
    return result;
}

}  // namespace

Recipe& Recipe::add(Form form, Flow flow, std::string parameter, DType dtype) {
    parameters.push_back({form, flow, form == Form::address ? "char" : device_type(dtype),
                          std::move(parameter), dtype.size()});
    return declare(declaration_of(dtype));
}

Recipe& Recipe::declare(std::string_view text) {
    if (!text::contains(preamble, text)) preamble += text;
    return *this;
}

Recipe& Recipe::set(std::string placeholder, std::string text) {
    snippets.emplace_back(std::move(placeholder), std::move(text));
    return *this;
}

Recipe& Recipe::seal() {
    std::string all =
        concat(name, '\0', lists_of(*this), preamble, '\0', options, '\0', is_exact, cost);
    for (const auto& [placeholder, text] : snippets) all += concat('\0', placeholder, '\0', text);
    id = name_of(all);
    return *this;
}

Source source_of(const Recipe& recipe, const Traits& traits, const Defines& defines,
                 std::string_view algorithm, std::initializer_list<const char*> suffixes) {
    Source source{.text = recipe.is_exact ? "#pragma OPENCL FP_CONTRACT OFF\n" : "",
                  .options = recipe.is_exact ? concat(traits.exact_options, ' ', recipe.options)
                                             : recipe.options};
    source.text += concat(own_code(recipe, "#define ANYCL_NAME " + recipe.name),
                          "#define ANYCL_GPU ", traits.is_gpu_shaped,
                          "\n#define ANYCL_AVOIDS_PADDING ", traits.tuning.avoids_padding, '\n');
    for (const auto& [name, value] : defines)
        source.text += concat("#define ANYCL_", name, ' ', value, '\n');
    const std::string code = concat(
        own_code(recipe, lists_of(recipe) + members_of(recipe, traits.tuning.avoids_padding) +
                             zeros_of(recipe) + recipe.preamble),
        access_source, filled(algorithm, recipe));
    if (text::contains(code, "anycl_from_half") || text::contains(code, "anycl_half_of"))
        source.text += half_source;
    source.text += code;
    for (const char* suffix : suffixes) source.kernels.push_back(recipe.name + suffix);
    return source;
}

const Recipe* find_recipe(std::uint64_t key) {
    Cookbook& cookbook = Cookbook::instance();
    const std::scoped_lock lock(cookbook.mutex);
    const auto found = cookbook.recipes.find(key);
    return found == cookbook.recipes.end() ? nullptr : &found->second;
}

const Recipe& keep_recipe(std::uint64_t key, Recipe recipe) {
    recipe.seal();
    Cookbook& cookbook = Cookbook::instance();
    const std::scoped_lock lock(cookbook.mutex);
    return cookbook.recipes.try_emplace(key, std::move(recipe)).first->second;
}

}  // namespace anycl::engine
