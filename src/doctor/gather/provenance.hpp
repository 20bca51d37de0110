// Finds out which release a driver is, and where the libraries that it loads come from.
#pragma once

#include "discovery/host.hpp"
#include "doctor/facts.hpp"

namespace anycl::doctor {

/// Fills in the driver's `version`, `llvm_version` and `strays`. `loaded` has the paths of all
/// libraries in a process that probed the driver.
void trace_provenance(Driver& driver, const Strings& loaded, const discovery::Host& host);

/// Returns whether the library is a part of glibc or an ICD loader, of which a process can have no
/// second copy.
bool is_irreplaceable(const std::string& library);

}  // namespace anycl::doctor
