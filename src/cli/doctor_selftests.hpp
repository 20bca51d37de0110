// The part of the report that `anycl doctor --thorough` adds.
#pragma once

#include <string>

#include "cli/terminal.hpp"
#include "doctor/facts.hpp"

namespace anycl::cli {

/// Returns indented, printable lines with all that a bug report needs about a device and its
/// checks.
std::string selftest_lines(const doctor::SelftestReport& selftest, const std::string& driver,
                           const std::string& anycl_version);

Json to_json(const doctor::SelftestReport& selftest);

}  // namespace anycl::cli
