#include "array/codegen/math/linked_math.hpp"

#include <algorithm>
#include <map>

#include "array/codegen/tokens.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view linked_sources[] = {
#include "half_steps.cl.inc"
    ,
#include "special_bessel.cl.inc"
    ,
#include "special_bessel_orders.cl.inc"
    ,
#include "special_constants.cl.inc"
    ,
#include "special_elementary.cl.inc"
    ,
#include "special_error.cl.inc"
    ,
#include "special_gamma.cl.inc"
    ,
#include "special_incomplete.cl.inc"
    ,
#include "special_zeta.cl.inc"
};

struct MathDefinition {
    std::string_view code;
    std::vector<std::string_view> needs;
    bool is_vectorizable;
};
using MathDefinitions = std::map<std::string_view, MathDefinition>;

void add_definition(MathDefinitions& definitions, std::string_view paragraph) {
    const Tokens tokens = tokens_of(paragraph);
    std::vector<std::string_view> names;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (tokens[at] == "F") names.push_back(tokens[at + 2]);
    }
    if (names.empty()) return;
    definitions[names[0]] = {
        paragraph, {names.begin() + 1, names.end()}, tokens[0] == "VECTORIZABLE"};
}

MathDefinitions parse_definitions() {
    MathDefinitions definitions;
    for (std::string_view rest : linked_sources) {
        while (!rest.empty()) {
            const std::size_t length = std::min(rest.find("\n\n"), rest.size() - 1) + 1;
            add_definition(definitions, rest.substr(0, length));
            rest.remove_prefix(length);
        }
    }
    return definitions;
}

const MathDefinition& definition_of(std::string_view name) {
    // It is never destroyed, as other threads may still run operations at exit.
    static const auto& definitions = *new MathDefinitions(parse_definitions());
    return definitions.at(name);
}

void append_after_needs(std::vector<std::string_view>& order, std::string_view name) {
    if (std::ranges::find(order, name) != order.end()) return;
    for (const std::string_view needed : definition_of(name).needs)
        append_after_needs(order, needed);
    order.push_back(name);
}

std::string with_macros(std::string_view code, bool is_double) {
    return text::concat("#define L(number) number", is_double ? "" : "##f", "\n#define IS_DOUBLE ",
                        is_double, "\n#define EPSILON ", is_double ? "DBL" : "FLT",
                        "_EPSILON\n#define VECTORIZABLE ANYCL_FUNCTION ANYCL_INLINE_FOR_SIMD\n",
                        code, "#undef L\n#undef IS_DOUBLE\n#undef EPSILON\n#undef VECTORIZABLE");
}

}  // namespace

std::vector<std::string> linked_definitions(std::string_view name, DType dtype) {
    std::vector<std::string_view> order;
    append_after_needs(order, name);
    std::vector<std::string> definitions;
    definitions.reserve(order.size());
    for (const std::string_view each : order)
        definitions.push_back(with_macros(definition_of(each).code, dtype == DType::float64));
    return definitions;
}

bool is_vectorizable_function(std::string_view name) { return definition_of(name).is_vectorizable; }

}  // namespace anycl::engine
