#pragma once

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace anycl::cli {

/// Joins the words that follow `explain` or `doctor --explain` into one argument. They are another
/// program's message, so a word such as -1001 or --force is an option only if the command has it.
std::vector<std::string> with_text_joined(std::vector<std::string> arguments, const CLI::App& app);

}  // namespace anycl::cli
