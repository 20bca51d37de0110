#pragma once

#include <functional>
#include <string>
#include <vector>

namespace anycl::cli {

/// Does what a command line asks, and returns the exit status.
using Job = std::function<int()>;

/// Has no effect but to throw WrongCall.
Job parse_command_line(int argc, const char* const* argv);

/// Parses the arguments, runs the command that they name, and returns the exit status.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace anycl::cli
