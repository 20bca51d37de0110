// setenv() takes any amount, but execve() refuses to start a program with too much.
#pragma once

#include <string>
#include <vector>

#include "os/process.hpp"

namespace anycl::os {

/// Returns the command's NAME=VALUE entries, without those that the kernel cannot pass. The longest
/// are dropped first, and those that steer the linker, OpenCL or anycl last.
std::vector<std::string> passable_variables(const Command& command);

}  // namespace anycl::os
