#include "cli/completion.hpp"

#include <array>

#include "cli/exit_status.hpp"
#include "cli/terminal.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

struct Shell {
    const char* name;
    std::string (*script)(const CommandLineSpec&);
};

constexpr std::array shells{Shell{"bash", bash_completion}, Shell{"fish", fish_completion},
                            Shell{"zsh", zsh_completion}};

}  // namespace

std::vector<std::string> shell_names() {
    std::vector<std::string> names;
    names.reserve(shells.size());
    for (const auto& shell : shells) names.emplace_back(shell.name);
    return names;
}

int execute(const CompletionOptions& options) {
    for (const auto& shell : shells) {
        if (options.shell != shell.name) continue;
        print(shell.script(options.spec));
        return exit_ok;
    }
    throw UsageError(text::concat("completion: '", options.shell, "' is none of ",
                                  text::join(shell_names(), ", ")));
}

}  // namespace anycl::cli
