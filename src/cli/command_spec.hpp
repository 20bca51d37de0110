// The command line's definitions as plain values, from which the manual and completions are made.
#pragma once

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace anycl::cli {

/// What a shell should offer for an argument's value.
enum class CompletionKind { nothing, choices, file, folder, process, program, command_line };

struct ArgumentSpec {
    /// Such as "-d" and "--device". A positional argument has none.
    std::vector<std::string> names;
    /// Such as "FILE". A flag has none.
    std::string value;
    std::string description;
    bool repeats = false;
    CompletionKind completion = CompletionKind::nothing;
    std::vector<std::string> choices;
};

struct CommandSpec {
    std::string name;
    std::string description;
    std::string footer;
    std::vector<ArgumentSpec> options;
    std::vector<ArgumentSpec> positionals;
};

struct CommandLineSpec {
    CommandSpec top;
    std::vector<CommandSpec> commands;
};

/// All that --help shows. The name of a value, such as DIR, decides what is offered for it.
CommandLineSpec spec_of(const CLI::App& app);

}  // namespace anycl::cli
