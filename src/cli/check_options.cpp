#include "cli/check_options.hpp"

#include <algorithm>
#include <string_view>

#include "cli/check.hpp"
#include "cli/exit_status.hpp"
#include "os/files.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

bool takes_next_word(std::string_view option) { return text::has_word("-D -U -I -x", option); }

/// Converts "-DNAME=VALUE" or "-UNAME" to a preprocessor directive.
std::string directive_for(const std::string& option) {
    auto macro = text::replace_all(text::with_unix_line_ends(option.substr(2)), "\n", " ");
    if (option[1] == 'U') return "#undef " + macro + '\n';
    if (!text::contains(macro, "=")) macro += "=1";
    macro[macro.find('=')] = ' ';
    // The comment keeps a final backslash from continuing the line.
    return "#define " + macro + " /**/\n";
}

void check_macro_name(const std::string& option) {
    const auto name = text::lower(option.substr(2, option.find_first_of("=(") - 2));
    const bool valid =
        !name.empty() && (name[0] < '0' || name[0] > '9') &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    if (!valid) throw UsageError(option + " names no macro; write -DNAME or -DNAME=VALUE");
}

}  // namespace

bool needs_quotes(const std::string& word) {
    return std::ranges::any_of(word, [](unsigned char letter) {
        return letter <= ' ' || letter > '~' || letter == '"' || letter == '\'' || letter == '\\';
    });
}

std::vector<std::string> take_compiler_options(std::vector<const char*>& arguments) {
    if (arguments.size() < 2 || std::string_view(arguments[1]) != "check") return {};
    std::vector<std::string> taken;
    for (auto at = arguments.begin() + 2; at != arguments.end();) {
        const std::string_view word = *at;
        if (word == "--") break;
        const bool names_device = word == "-d" || word == "--device";
        const bool has_value = (names_device || takes_next_word(word)) && at + 1 != arguments.end();
        const auto end = at + (has_value ? 2 : 1);
        if (names_device || word == "-h" || word.size() < 2 || word[0] != '-' || word[1] == '-') {
            at = end;
        } else {
            taken.insert(taken.end(), at, end);
            at = arguments.erase(at, end);
        }
    }
    return taken;
}

CompilerOptions::CompilerOptions(const std::vector<std::string>& words) {
    std::vector<std::string> macros;
    for (std::size_t i = 0; i < words.size(); ++i) {
        auto option = words[i];
        if (takes_next_word(option)) {
            ++i;
            if (i == words.size() || words[i].empty()) throw UsageError(option + " needs a value");
            option += (option == "-x" ? " " : "") + words[i];
        }
        if (option.starts_with("-I")) {
            const auto& folder = include_folders.emplace_back(option.substr(2));
            if (!os::is_folder(folder)) throw UsageError("-I " + folder + " names no folder");
        } else if (option.starts_with("-D") || option.starts_with("-U")) {
            check_macro_name(option);
            macros.push_back(option);
        } else {
            plain.push_back(option);
        }
    }
    // The order of macros matters, so either all become directives or none does. OpenCL has no -U
    // option.
    const bool as_source = std::ranges::any_of(
        macros, [](const auto& macro) { return needs_quotes(macro) || macro[1] == 'U'; });
    for (const auto& macro : macros) {
        if (as_source) {
            prelude += directive_for(macro);
        } else {
            plain.push_back(macro);
        }
    }
}

}  // namespace anycl::cli
