#include "array/codegen/private_names.hpp"

#include <set>

#include "array/codegen/tokens.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view verbatim_start = "\n// anycl: the user's names follow.\n";
constexpr std::string_view verbatim_end = "\n// anycl: the engine's names follow.\n";

constexpr std::string_view language_words =
    "always_inline bool break case char const constant continue default define defined do double "
    "elif else endif enum error false float for global goto half if ifdef ifndef inline int kernel "
    "local long noinline packed pragma private restrict return short signed size_t sizeof static "
    "struct switch true typedef uchar uint ulong undef union unsigned ushort void volatile while "
    "enable disable unroll s x y z w lo hi";
/// A user's code sees these names of the engine's, so they get no prefix.
constexpr std::string_view shared_words = "i n a b item prev_item last_item across_seg_boundary";

/// Users often redefine min and max for one type, so the engine has its own.
constexpr std::string_view own_min_and_max =
    "#define anycl_own_min(first, second) ((second) < (first) ? (second) : (first))\n"
    "#define anycl_own_max(first, second) ((first) < (second) ? (second) : (first))\n";

struct Section {
    std::string_view of_engine;
    std::string_view of_user;
};

std::vector<Section> sections_of(std::string_view source) {
    std::vector<Section> sections;
    while (!source.empty()) {
        const std::size_t start = std::min(source.find(verbatim_start), source.size());
        const std::size_t end = std::min(source.find(verbatim_end, start), source.size());
        sections.push_back({source.substr(0, start), source.substr(start, end - start)});
        source.remove_prefix(end);
    }
    return sections;
}

/// Whether the token can be one of the engine's variables or members, which are in lower case.
bool may_be_private(std::string_view token) {
    if (token[0] < 'a' || token[0] > 'z') return false;
    for (const std::string_view prefix : {"anycl_", "cl_", "memory_"}) {
        if (token.starts_with(prefix)) return false;
    }
    // Dropping the digits turns the name of a vector type into that of its element.
    const std::string_view stem = token.substr(0, token.find_last_not_of("0123456789") + 1);
    return !text::has_word(language_words, stem) && !text::has_word(shared_words, token);
}

}  // namespace

std::string verbatim(std::string_view code) {
    return text::concat(verbatim_start, code, '\n', verbatim_end);
}

std::string with_private_names(std::string_view source) {
    if (!text::contains(source, verbatim_start)) return std::string(source);
    const std::vector<Section> sections = sections_of(source);

    // The engine's own functions have a prefix, so any other is OpenCL's.
    std::set<std::string_view> functions;
    for (const Section& section : sections) {
        const Tokens tokens = tokens_of(section.of_engine);
        for (std::size_t next = 1; next < tokens.size(); ++next) {
            if (tokens[next] == "(") functions.insert(tokens[next - 1]);
        }
    }
    functions.erase("min");
    functions.erase("max");

    std::string renamed(own_min_and_max);
    for (const auto& [of_engine, of_user] : sections) {
        auto copied = of_engine.begin();
        for (const std::string_view token : tokens_of(of_engine)) {
            if (!may_be_private(token) || functions.contains(token)) continue;
            const auto start = of_engine.begin() + (token.data() - of_engine.data());
            renamed.append(copied, start).append("anycl_own_");
            copied = start;
        }
        renamed.append(copied, of_engine.end()).append(of_user);
    }
    return renamed;
}

}  // namespace anycl::engine
