// Does on Windows what LD_PRELOAD does on Linux.
#pragma once

#include "os/windows/win32.hpp"

namespace anycl::os {

/// Makes a DLL the first import of a child that has not run yet. Whatever asks for a DLL of that
/// name later gets this one, as a loaded module comes before every folder. The program's file is
/// not changed. Returns a clause that says why this cannot be done, or an empty string on success.
std::string preload(HANDLE suspended_child, const std::string& dll);

}  // namespace anycl::os
