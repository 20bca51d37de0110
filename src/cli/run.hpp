#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace anycl::cli {

struct RunOptions {
    /// A value for ANYCL_DEVICES.
    std::string devices;
    std::vector<std::string> program;
};

/// Replaces this process with the program. Returns only if that fails, with the status that a shell
/// would give.
int execute(const RunOptions& options);

/// Starts a program, with the parameters of os::replace_process(). Success has no reason.
using Starter = std::function<os::StartFailure(const std::vector<std::string>& arguments,
                                               const os::Environment& environment,
                                               const std::string& first_dll)>;

/// Returns this process's variables, with the choice of devices. `command` is for a usage error.
os::Environment environment_for(const RunOptions& options, std::string_view command);

/// Has `start` run the program on anycl's loader. If it cannot, this says why, and returns the
/// status that a shell would give.
int start_on_loader(const RunOptions& options, os::Environment environment, const Starter& start);

}  // namespace anycl::cli
