// Formats a property's value as JSON or text. The property must have a value.
#pragma once

#include <string>

#include "cli/info_report.hpp"
#include "cli/terminal.hpp"

namespace anycl::cli {

/// Numbers stay numbers. Constants become names, flags arrays of names, and versions "3.0.0".
Json value_as_json(const Property& property);

/// Returns the exact value with its unit, such as "1048576 (1 MiB)". The text is not yet escaped.
std::string value_in_full(const Property& property);
/// Returns the short form for the summary, such as "1 MiB" or "GPU".
std::string value_in_brief(const Property& property);

}  // namespace anycl::cli
