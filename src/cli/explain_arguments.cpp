#include "cli/explain_arguments.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using Words = std::vector<std::string>;

bool is_option_of(const CLI::App& command, const std::string& word) {
    return word.size() > 1 && word[0] == '-' &&
           command.get_option_no_throw(word.substr(0, word.find('='))) != nullptr;
}

/// Before any text, such a word is taken for a mistyped option, and left for the parser to reject.
bool looks_like_option(const std::string& word) {
    return word.size() > 2 && word.starts_with("--") && word[2] != '-' &&
           word.find_first_of(" \n") == std::string::npos;
}

Words for_explain(const Words& arguments, const CLI::App& command) {
    Words kept(arguments.begin(), arguments.begin() + 2);
    Words words;
    auto word = arguments.begin() + 2;
    for (; word != arguments.end() && *word != "--"; ++word) {
        const bool leads =
            words.empty() && (looks_like_option(*word) || is_option_of(command, *word));
        (leads || *word == "--json" ? kept : words).push_back(*word);
    }
    if (word != arguments.end()) words.insert(words.end(), word + 1, arguments.end());
    if (!words.empty()) kept.insert(kept.end(), {"--", text::join(words, " ")});
    return kept;
}

Words for_doctor(Words arguments, const CLI::App& command) {
    auto first = std::ranges::find(arguments, "--explain");
    if (first == arguments.end()) return arguments;
    ++first;
    const auto last = std::find_if(first, arguments.end(), [&command](const auto& word) {
        return is_option_of(command, word);
    });
    if (first == last) {
        // The text may follow --json, as it does for `explain`.
        if (last == arguments.end() || *last != "--json") return arguments;
        std::iter_swap(first - 1, first);
        return for_doctor(std::move(arguments), command);
    }
    *first = text::join({first, last}, " ");
    arguments.erase(first + 1, last);
    return arguments;
}

}  // namespace

Words with_text_joined(Words arguments, const CLI::App& app) {
    const auto name = arguments.size() < 2 ? "" : arguments[1];
    if (name == "explain") return for_explain(arguments, *app.get_subcommand(name));
    if (name == "doctor") return for_doctor(std::move(arguments), *app.get_subcommand(name));
    return arguments;
}

}  // namespace anycl::cli
