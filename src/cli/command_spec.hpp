// The command line's definitions as plain values, from which the manual and completions are made.
#pragma once

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace anycl::cli {

/// The kind of value that a shell should complete for an argument.
enum class CompletionKind { nothing, choices, file, folder, process, program, command_line };

struct ArgumentSpec {
    /// The option's spellings, such as "-d" and "--device". A positional argument has none.
    std::vector<std::string> names;
    /// The placeholder for the value, such as "FILE". A flag has none.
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

/// Extracts all that --help shows. A value's placeholder, such as DIR, decides how it is completed.
CommandLineSpec spec_of(const CLI::App& app);

}  // namespace anycl::cli
