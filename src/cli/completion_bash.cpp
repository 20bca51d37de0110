#include <fmt/format.h>

#include "cli/completion.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

/// This script works with or without the bash-completion package. `_anycl_offer` prints a kind of
/// completion, such as "file", or a list of words.
constexpr std::string_view bash_driver = R"bash(
_anycl() {
    local word=$2 command='' offer='' at
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    for ((at = 2; at < COMP_CWORD; at++)); do
        # bash cuts --device=gpu:1 into five words.
        if [[ ${COMP_WORDS[at]} == [=:] ]]; then
            offer=${offer:-nothing}
        elif [[ $offer ]]; then
            offer=''
        elif [[ ${COMP_WORDS[at]} == -* ]]; then
            offer=$(_anycl_offer "$command ${COMP_WORDS[at]}")
        elif [[ $(_anycl_offer "$command ") == command-line ]]; then
            if declare -F _command_offset >/dev/null; then
                _command_offset "$at"
                return
            fi
            offer='file'
            break
        fi
    done
    if [[ ! $offer && $word == -* ]]; then
        offer=$(_anycl_offer "$command -")
    elif [[ ! $offer ]]; then
        offer=$(_anycl_offer "$command ")
    fi

    local kind
    case $offer in
        nothing) return ;;
        process) offer=$(cd /proc && echo [0-9]*) ;;
        file) kind=-f ;;
        folder) kind=-d ;;
        program | command-line) [[ $word == */* ]] && kind=-f || kind=-c ;;
    esac
    if [[ ${kind-} ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen "$kind" -- "$word")
    else
        mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
    fi
}
complete -F _anycl anycl
)bash";

std::string bash_completion_of(const ArgumentSpec& argument) {
    switch (argument.completion) {
        case CompletionKind::choices: return text::join(argument.choices, " ");
        case CompletionKind::file: return "file";
        case CompletionKind::folder: return "folder";
        case CompletionKind::process: return "process";
        case CompletionKind::program: return "program";
        case CompletionKind::command_line: return "command-line";
        case CompletionKind::nothing: break;
    }
    return "nothing";
}

std::string bash_case(std::string_view command, std::string_view after,
                      std::string_view completion) {
    return fmt::format("        '{} {}') echo '{}' ;;\n", command, after, completion);
}

std::string bash_cases(std::string_view name, const CommandSpec& command) {
    std::string cases;
    std::vector<std::string> names;
    for (const auto& option : command.options) {
        for (const auto& spelling : option.names) {
            names.push_back(spelling);
            if (!option.value.empty())
                cases += bash_case(name, spelling, bash_completion_of(option));
        }
    }
    if (!command.positionals.empty()) {
        cases += bash_case(name, "", bash_completion_of(command.positionals.front()));
    }
    return cases + bash_case(name, "-", text::join(names, " "));
}

}  // namespace

std::string bash_completion(const CommandLineSpec& spec) {
    auto cases = bash_cases("", spec.top);
    std::vector<std::string> names;
    for (const auto& command : spec.commands) {
        names.push_back(command.name);
        cases += bash_cases(command.name, command);
    }
    return text::concat("# Made by `anycl completion bash`.\n\n_anycl_offer() {\n    case $1 in\n",
                        bash_case("", "", text::join(names, " ")), cases, "    esac\n}\n",
                        bash_driver);
}

}  // namespace anycl::cli
