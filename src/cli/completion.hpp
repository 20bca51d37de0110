// `anycl completion SHELL`
#pragma once

#include <string>
#include <vector>

#include "cli/command_spec.hpp"

namespace anycl::cli {

struct CompletionOptions {
    std::string shell;
    CommandLineSpec spec;
};

std::vector<std::string> shell_names();

std::string bash_completion(const CommandLineSpec& spec);
std::string fish_completion(const CommandLineSpec& spec);
std::string zsh_completion(const CommandLineSpec& spec);

int execute(const CompletionOptions& options);

}  // namespace anycl::cli
