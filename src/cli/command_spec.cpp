#include "cli/command_spec.hpp"

#include <map>

#include <CLI/CLI.hpp>

#include "binary/binary.hpp"
#include "cli/completion.hpp"
#include "cli/explain.hpp"
#include "selftest/selftest.hpp"

namespace anycl::cli {
namespace {

std::vector<std::string> choices_for(const std::string& value) {
    if (value == "SHELL") return shell_names();
    if (value == "MODE") return binary::load_mode_names();
    if (value == "CHECK") return selftest::check_names();
    if (value == "SPEC") return {"gpu", "cpu", "accelerator", "custom", "all"};
    if (value == "TEXT") return finding_ids();
    return {};
}

CompletionKind completion_for(const std::string& value) {
    static const std::map<std::string, CompletionKind> completions{
        {"FILE", CompletionKind::file},       {"KERNEL", CompletionKind::file},
        {"DIR", CompletionKind::folder},      {"DIRS", CompletionKind::folder},
        {"PROGRAM", CompletionKind::program}, {"PROGRAM ARGS...", CompletionKind::command_line},
        {"PID", CompletionKind::process}};
    const auto found = completions.find(value);
    return found == completions.end() ? CompletionKind::nothing : found->second;
}

ArgumentSpec argument_spec(const CLI::Option& option) {
    ArgumentSpec argument{.description = option.get_description(),
                          .repeats = option.get_expected_max() > 1};
    for (const auto& name : option.get_snames()) argument.names.push_back('-' + name);
    for (const auto& name : option.get_lnames()) argument.names.push_back("--" + name);
    if (option.get_items_expected_max() == 0) return argument;

    argument.value = option.get_type_name();
    if (argument.names.empty() && argument.value == "TEXT") argument.value = option.get_name();
    argument.choices = choices_for(argument.value);
    argument.completion =
        argument.choices.empty() ? completion_for(argument.value) : CompletionKind::choices;
    return argument;
}

CommandSpec command_spec(const CLI::App& app) {
    CommandSpec command{app.get_name(), app.get_description(), app.get_footer()};
    for (const auto* option : app.get_options()) {
        if (option->get_group().empty()) continue;
        auto& list = option->nonpositional() ? command.options : command.positionals;
        list.push_back(argument_spec(*option));
    }
    return command;
}

}  // namespace

CommandLineSpec spec_of(const CLI::App& app) {
    CommandLineSpec spec{command_spec(app)};
    const auto is_shown = [](const CLI::App* command) { return !command->get_group().empty(); };
    for (const auto* command : app.get_subcommands(is_shown)) {
        spec.commands.push_back(command_spec(*command));
    }
    return spec;
}

}  // namespace anycl::cli
