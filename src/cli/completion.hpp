// `anycl completion SHELL`
#pragma once

#include <string>
#include <vector>

#include "cli/outline.hpp"

namespace anycl::cli {

struct CompletionOptions {
    std::string shell;
    Outline outline;
};

std::vector<std::string> shell_names();

std::string bash_completion(const Outline& outline);
std::string fish_completion(const Outline& outline);
std::string zsh_completion(const Outline& outline);

int execute(const CompletionOptions& options);

}  // namespace anycl::cli
