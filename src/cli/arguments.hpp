#pragma once

#include <functional>
#include <string>
#include <vector>

namespace anycl::cli {

/// A parsed command that is ready to run. Calling it returns the exit status.
using Job = std::function<int()>;

/// Parses the arguments without running anything. Throws UsageError.
Job parse_command_line(int argc, const char* const* argv);

/// Parses the arguments, runs the command that they name, and returns the exit status.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace anycl::cli
