#pragma once

#include <string>
#include <vector>

#include "cli/run.hpp"
#include "os/process.hpp"

namespace anycl::cli {

/// Works like os::replace_process(), with anycl's OpenCL.dll ahead of any other. Where only a copy
/// beside the program can achieve that, the failure says so and gives the command.
os::StartFailure run_on_windows(const std::vector<std::string>& arguments,
                                os::Environment environment, const Starter& start);

}  // namespace anycl::cli
