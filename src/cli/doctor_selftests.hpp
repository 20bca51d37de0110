// What `anycl doctor --thorough` adds to the report.
#pragma once

#include <string>

#include "cli/terminal.hpp"
#include "doctor/facts.hpp"

namespace anycl::cli {

/// Indented, printable lines: all that a maintainer needs to know of the device and its checks.
std::string selftest_lines(const doctor::SelftestReport& selftest, const std::string& driver,
                           const std::string& anycl_version);

Json to_json(const doctor::SelftestReport& selftest);

}  // namespace anycl::cli
