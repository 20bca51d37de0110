// A property's value, for programs and for people. The property has one.
#pragma once

#include <string>

#include "cli/info_report.hpp"
#include "cli/terminal.hpp"

namespace anycl::cli {

/// Numbers stay numbers. Constants become names, flags arrays of names, and versions "3.0.0".
Json value_as_json(const Property& property);

/// Exact, with the unit: "1048576 (1 MiB)". Not yet made printable.
std::string value_in_full(const Property& property);
/// For the summary: "1 MiB", "GPU".
std::string value_in_brief(const Property& property);

}  // namespace anycl::cli
