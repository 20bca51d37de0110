#include <fmt/format.h>

#include "cli/completion.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

/// The script's last lines let it be either autoloaded from fpath or sourced.
constexpr std::string_view zsh_frame = R"zsh(#compdef anycl
# Made by `anycl completion zsh`.

_anycl() {{
    local curcontext=$curcontext state state_descr line
    local -A opt_args
    local -a names=({commands})
    _arguments -C{options} \
        '1:command:{{_describe command names}}' '*::argument:->arguments' && return
    [[ $state == arguments ]] || return
    case $line[1] in
{cases}    esac
}}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _anycl "$@"
else
    compdef _anycl anycl
fi
)zsh";

std::string zsh_action(const ArgumentSpec& argument) {
    switch (argument.completion) {
        case CompletionKind::choices: return '(' + text::join(argument.choices, " ") + ')';
        case CompletionKind::file: return "_files";
        case CompletionKind::folder: return "_files -/";
        case CompletionKind::process: return "_pids";
        case CompletionKind::program:
            return "_alternative 'commands: :_path_commands' 'files: :_files'";
        case CompletionKind::command_line: return " _normal";
        case CompletionKind::nothing: break;
    }
    return " ";
}

std::string zsh_escaped(std::string words) {
    for (const std::string special : {"\\", "[", "]", ":"}) {
        words = text::replace_all(words, special, '\\' + special);
    }
    return words;
}

/// Returns the specifications that describe a command to zsh's _arguments.
std::string zsh_specifications(const CommandSpec& command) {
    std::string words;
    const auto add = [&words](const std::string& word) {
        words += " \\\n            " + text::shell_quote(word);
    };
    for (const auto& option : command.options) {
        for (const auto& name : option.names) {
            const auto help = '[' + zsh_escaped(option.description) + ']';
            if (option.value.empty()) {
                add(name + help);
            } else {
                add(fmt::format("{}{}{}{}:{}:{}", option.repeats ? "*" : "", name,
                                name.starts_with("--") ? "=" : "", help, option.value,
                                zsh_action(option)));
            }
        }
    }
    for (const auto& argument : command.positionals) {
        if (argument.completion == CompletionKind::command_line) {
            add("(-):program: _command_names -e");
            add("*::argument:" + zsh_action(argument));
        } else {
            add(fmt::format(":{}:{}", argument.value, zsh_action(argument)));
        }
    }
    return words;
}

}  // namespace

std::string zsh_completion(const CommandLineSpec& spec) {
    std::string commands;
    std::string cases;
    for (const auto& command : spec.commands) {
        commands += "\n        " + text::shell_quote(command.name + ':' + command.description);
        cases += fmt::format("        {}) _arguments -S{} ;;\n", command.name,
                             zsh_specifications(command));
    }
    return fmt::format(zsh_frame, fmt::arg("commands", commands), fmt::arg("cases", cases),
                       fmt::arg("options", zsh_specifications(spec.top)));
}

}  // namespace anycl::cli
