#include <fmt/format.h>

#include "cli/completion.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

constexpr std::string_view fish_start = R"fish(# Made by `anycl completion fish`.

function __anycl_in
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

complete -c anycl -f
)fish";

std::string fish_quote(std::string_view words) {
    return '\'' + text::replace_all(text::replace_all(words, "\\", "\\\\"), "'", "\\'") + '\'';
}

std::string fish_completion_of(const ArgumentSpec& argument, const CommandSpec& command) {
    switch (argument.completion) {
        case CompletionKind::choices:
            return " -f -a " + fish_quote(text::join(argument.choices, " "));
        case CompletionKind::file: return " -F";
        case CompletionKind::folder: return " -f -a '(__fish_complete_directories)'";
        case CompletionKind::process: return " -f -a '(__fish_complete_pids)'";
        case CompletionKind::program: return " -F -a '(__fish_complete_command)'";
        case CompletionKind::command_line: {
            // fish must know which options take a value, to find where the program's name starts.
            std::string call = "__fish_complete_subcommand --fcs-skip=2";
            for (const auto& option : command.options) {
                if (!option.value.empty()) call += ' ' + text::join(option.names, " ");
            }
            return " -a '(" + call + ")'";
        }
        case CompletionKind::nothing: break;
    }
    return " -f";
}

std::string fish_rule(std::string_view command) {
    return fmt::format("complete -c anycl -n {}", fish_quote(text::concat("__anycl_in ", command)));
}

std::string fish_rules(std::string_view name, const CommandSpec& command) {
    std::string rules;
    for (const auto& option : command.options) {
        rules += fish_rule(name);
        for (const auto& spelling : option.names) {
            rules += spelling.starts_with("--") ? " -l " + spelling.substr(2)
                                                : " -s " + spelling.substr(1);
        }
        if (!option.value.empty()) rules += " -r" + fish_completion_of(option, command);
        rules += " -d " + fish_quote(option.description) + '\n';
    }
    for (const auto& argument : command.positionals) {
        rules += fish_rule(name) + fish_completion_of(argument, command) + '\n';
    }
    return rules;
}

}  // namespace

std::string fish_completion(const CommandLineSpec& spec) {
    auto script = text::concat(fish_start, fish_rules("", spec.top));
    for (const auto& command : spec.commands) {
        script += fmt::format("\n{} -a {} -d {}\n{}", fish_rule(""), command.name,
                              fish_quote(command.description), fish_rules(command.name, command));
    }
    return script;
}

}  // namespace anycl::cli
