// How a Windows process that has crashed differs from one that has exited.
#pragma once

#include "os/windows/win32.hpp"

namespace anycl::os {

/// Whether an exit status is the code of an exception that no one handled.
bool is_crash(DWORD status);

}  // namespace anycl::os
