// The names that each distribution gives to the packages that fixes install.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"
#include "doctor/package.hpp"

namespace anycl::doctor::packaging {

/// Returns a description such as "Intel's compute runtime".
std::string_view description_of(Package package);

/// Returns the package names, separated by spaces, or "" if the machine's release has no such
/// package.
std::string distribution_packages(Package package, const Facts& facts);

/// Returns the package of the 32-bit x86 build on a 64-bit system, or "" if there is none.
std::string_view package_for_32_bits(Package package, const System& system);

/// Returns the conda-forge package, or "" if there is none.
std::string_view conda_package(Package package);

}  // namespace anycl::doctor::packaging
