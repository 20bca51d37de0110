// Tells a Windows process that has crashed from one that has exited.
#pragma once

#include "os/windows/win32.hpp"

namespace anycl::os {

/// Returns whether an exit status is the code of an unhandled exception.
bool is_crash(DWORD status);

}  // namespace anycl::os
