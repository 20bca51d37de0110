// The drivers that pip and conda install, and the packages that hold their libraries.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"

namespace anycl::doctor::packaging {

enum class Installer { system, pip, conda, unknown };

/// Returns `unknown` for a driver that came from its vendor's installer, or was built by hand.
Installer installer_of(const discovery::Candidate& driver, const System& system);

/// Returns whether the shell's own pip or conda would change the environment that holds the driver.
bool is_in_active_environment(const discovery::Candidate& driver, const System& system);

/// Returns the pip or conda packages that hold a driver or library, or "" if none is known.
std::string environment_packages(Installer installer, std::string_view library);

/// Returns whether the library is a runtime library of Intel's compiler, such as libsvml.so.
bool is_intel_compiler_library(std::string_view library);

}  // namespace anycl::doctor::packaging
