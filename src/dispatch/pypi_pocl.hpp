// Works around two faults of one library, the PoCL 3.0 in PyPI's pocl-binary-distribution.
//
// That PoCL builds nothing on a processor that is newer than its LLVM, and it aborts the program if
// the system cannot link a kernel. No setting cures either. ANYCL_STRICT=1 turns both workarounds
// off.
#pragma once

#include <string>
#include <vector>

#include "dispatch/route.hpp"
#include "os/library.hpp"

namespace anycl::dispatch::pypi_pocl {

/// If `library` is that PoCL, gives it a target processor that its LLVM knows. This must precede
/// the first call into it. `earlier_modules` are those that were loaded before the library was
/// opened.
void prepare(os::Library library, const std::string& path,
             const std::vector<os::Module>& earlier_modules);

/// If the route leads to the prepared library, makes builds fail while no kernel could be linked.
void guard_builds(Route& route);

}  // namespace anycl::dispatch::pypi_pocl
