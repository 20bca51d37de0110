// Inspects another process on Windows. On Linux, /proc shows it as files.
#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"

namespace anycl::os {

/// Returns the program's path, and then those of its DLLs. An error completes a sentence that
/// starts with "process N".
Outcome<std::vector<std::string>> modules_of_process(int id);

}  // namespace anycl::os
